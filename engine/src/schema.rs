//! Schemas for the types that are plain strings on the wire.

/// Describes `$type` as a named string, refined by calls on [`utoipa::openapi::ObjectBuilder`].
macro_rules! string_schema {
    ($type:ty as $name:expr, $description:expr $(, $method:ident($value:expr))* $(,)?) => {
        impl utoipa::PartialSchema for $type {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                utoipa::openapi::ObjectBuilder::new()
                    .schema_type(utoipa::openapi::Type::String)
                    .description(Some($description))
                    $(.$method(Some($value)))*
                    .into()
            }
        }

        impl utoipa::ToSchema for $type {
            fn name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }
        }
    };
}

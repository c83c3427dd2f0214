//! Reads a query string into a struct. A boolean can be spelt in any of the usual ways, whichever
//! parameter it is.

use std::borrow::Cow;

use serde::de::value::{Error, MapDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

/// The parameter that holds a list, with commas. Any other is refused if it is repeated.
const LIST: &str = "include";

pub(super) fn read<T: DeserializeOwned>(
    query: &str,
) -> Result<T, serde_path_to_error::Error<Error>> {
    let (items, mut pairs): (Vec<_>, Vec<_>) =
        url::form_urlencoded::parse(query.as_bytes()).partition(|(name, _)| name == LIST);
    // HTTP libraries send a list by repeating its name.
    if !items.is_empty() {
        let items = Vec::from_iter(items.into_iter().map(|(_, item)| item));
        pairs.push((LIST.into(), items.join(",").into()));
    }
    let pairs = pairs.into_iter().map(|(name, value)| (name, Parameter(value)));
    serde_path_to_error::deserialize(MapDeserializer::new(pairs))
}

/// One parameter's text, which is read as whatever type its field has.
struct Parameter<'de>(Cow<'de, str>);

impl<'de> IntoDeserializer<'de> for Parameter<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! numbers {
    ($expected:literal: $($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let refuse = |fault| Error::custom(format_args!("expected {} ({fault})", $expected));
            visitor.$visit(self.0.parse().map_err(refuse)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Parameter<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(&self.0)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0.to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => visitor.visit_bool(true),
            "false" | "0" | "no" | "off" => visitor.visit_bool(false),
            _ => Err(Error::custom("expected `true` or `false`")),
        }
    }

    numbers!("a whole number from 0 up":
        deserialize_u8 visit_u8, deserialize_u16 visit_u16,
        deserialize_u32 visit_u32, deserialize_u64 visit_u64);
    numbers!("a whole number":
        deserialize_i8 visit_i8, deserialize_i16 visit_i16,
        deserialize_i32 visit_i32, deserialize_i64 visit_i64);
    numbers!("a number": deserialize_f32 visit_f32, deserialize_f64 visit_f64);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    #[derive(serde::Deserialize)]
    struct Query {
        include: Option<String>,
        wait: Option<u32>,
    }

    #[test]
    fn only_a_list_may_be_repeated() {
        let query: Query = read("include=game&wait=3&include=actions%2Cevents").unwrap();
        assert_eq!((query.include.as_deref(), query.wait), (Some("game,actions,events"), Some(3)));
        assert_eq!(read::<Query>("wait=3").unwrap().include, None);
        assert!(read::<Query>("wait=3&wait=4").is_err());
    }
}

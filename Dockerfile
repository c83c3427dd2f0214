FROM rust:1.94-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked && cp target/release/fogwood /fogwood

# This base has Postgres's programs, so the image needs neither a database nor a download.
FROM postgres:17-bookworm
RUN install -d -o postgres -g postgres -m 700 /var/lib/fogwood
COPY --from=build /fogwood /usr/local/bin/fogwood
USER postgres
ENV FOGWOOD_LISTEN=0.0.0.0:8080 FOGWOOD_DATA_DIR=/var/lib/fogwood
VOLUME /var/lib/fogwood
EXPOSE 8080
ENTRYPOINT ["fogwood"]
CMD ["serve"]

# Fogwood on http://127.0.0.1:8080, with a separate Postgres that only it can reach.
services:
  fogwood:
    build: .
    environment:
      FOGWOOD_DATABASE_URL: postgres://fogwood:${POSTGRES_PASSWORD:-fogwood}@postgres/fogwood
      FOGWOOD_PUBLIC_URL: ${FOGWOOD_PUBLIC_URL:-http://127.0.0.1:8080}
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - fogwood:/var/lib/fogwood # the signing key
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 20s # requests get ten seconds to finish

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: fogwood
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-fogwood}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server that creates the database has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fogwood]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  fogwood:
  postgres:

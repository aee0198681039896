# Copy .env.example to .env, fill it in, then: docker compose up --build
services:
  asiento:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: "3000"
      DATABASE_URL: postgres://asiento@postgres/asiento
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: asiento
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - books:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U asiento
      interval: 2s
      retries: 30

volumes:
  books:

# Set WORDSWARM_TOKEN and POSTGRES_PASSWORD, here or in .env, and then:
#   docker compose up --detach --scale worker=4
name: wordswarm

x-database: &database
  WORDSWARM_DATABASE_URL: postgresql://wordswarm@postgres:5432/wordswarm
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}

x-servers: &servers
  <<: *database
  WORDSWARM_REDIS_URL: redis://redis:6379/0

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy
    migrate:
      condition: service_completed_successfully

services:
  redis:
    image: redis:8-alpine
    # It saves nothing: the database holds the truth, and lost messages are sent again.
    command: [redis-server, --port, "6379", --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: wordswarm
      POSTGRES_DB: wordswarm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - jobs:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, wordswarm]
      interval: 5s

  migrate:
    build: .
    command: [migrate]
    environment: *database
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *role
    command: [api, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *servers
      WORDSWARM_TOKEN: ${WORDSWARM_TOKEN:?choose a token for the API}
      WORDSWARM_READ_TOKEN: ${WORDSWARM_READ_TOKEN:-}
      WORDSWARM_CORS_ORIGINS: ${WORDSWARM_CORS_ORIGINS:-}
      WORDSWARM_WEBHOOK_SECRET: ${WORDSWARM_WEBHOOK_SECRET:-}
      WORDSWARM_WEBHOOK_URLS: ${WORDSWARM_WEBHOOK_URLS:-}
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/readyz').raise_for_status()"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *role
    command: [worker, --concurrency, "1"]
    environment: *servers
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, wordswarm, status]
      interval: 60s
      start_period: 120s

volumes:
  jobs:

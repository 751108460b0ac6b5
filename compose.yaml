# The large stack on one machine. See docs/deployment.md.
name: tenioha

x-tenioha: &tenioha
  build: .
  restart: unless-stopped
  init: true
  env_file: .env # for further settings, such as S3's
  environment:
    DATABASE_URL: postgres://tenioha:${POSTGRES_PASSWORD:?put letters and digits in .env}@database/tenioha
    REDIS_URL: redis://broker
    TENIOHA_HOSTS: ${TENIOHA_HOSTS:?put the site's host name in .env}
    TENIOHA_TLS: ${TENIOHA_TLS:-1}
  volumes:
    - data:/data
  depends_on:
    prepare: { condition: service_completed_successfully }
    broker: { condition: service_started }

services:
  prepare:
    <<: *tenioha
    command: tenioha prepare
    restart: "no"
    depends_on:
      database: { condition: service_healthy }

  web:
    <<: *tenioha
    ports:
      - 127.0.0.1:8000:8000 # only the proxy may reach it
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8000/health/')"]
      start_period: 30s

  short-worker:
    <<: *tenioha
    command: tenioha worker --queue short

  model-worker:
    <<: *tenioha
    command: tenioha worker --queue model

  database:
    image: postgres:17
    shm_size: 256mb # parallel queries on large tables outgrow Docker's 64 MB
    restart: unless-stopped
    environment:
      POSTGRES_USER: tenioha
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, tenioha]
      interval: 5s
      retries: 20

  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # the job table is the truth, so a lost message loses nothing

volumes:
  data:
  database:

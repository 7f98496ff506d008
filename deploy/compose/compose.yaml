# docker compose up --detach --wait --scale conductor=3
# docs/how-to/install.md lists the variables. They go in a file called .env, beside this one.
name: gybe

x-logging: &logging
  driver: json-file
  options: { max-size: 20m, max-file: '5' }

x-server: &server
  restart: unless-stopped
  logging: *logging
  security_opt: ['no-new-privileges:true']

x-probe: &probe
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 3m

x-gybe: &gybe
  <<: *server
  image: ${GYBE_IMAGE:-gybe:local}
  # If it is missing, it is built.
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]
  volumes: ['gybe-secrets:/secrets/gybe:ro']
  env_file: [{ path: .env, required: false }]
  environment:
    GYBE_CONFIG: /secrets/gybe/gybe.yaml
    GYBE_PUBLIC_URL: ${GYBE_PUBLIC_URL:-http://127.0.0.1:${API_PORT:-9890}}
    GYBE_PROMETHEUS_URL: ${GYBE_PROMETHEUS_URL:-http://prometheus:9090}
  depends_on:
    migrate: { condition: service_completed_successfully }
    rabbitmq: { condition: service_healthy }

services:
  secrets:
    <<: *gybe
    build:
      context: ../..
      args: [NODE_IMAGE, HELM_IMAGE]
    entrypoint: [node, /make-secrets.mjs]
    restart: 'no'
    network_mode: none
    depends_on: {}
    volumes:
      - ./make-secrets.mjs:/make-secrets.mjs:ro
      - alertmanager-secrets:/secrets/alertmanager
      - gybe-secrets:/secrets/gybe
      - mysql-secrets:/secrets/mysql
      - rabbitmq-secrets:/secrets/rabbitmq

  mysql:
    <<: *server
    image: ${MYSQL_IMAGE:-mysql:8.4}
    # Each Gybe process opens up to 16 connections.
    command: [--max-connections=500]
    environment:
      MYSQL_DATABASE: gybe
      MYSQL_USER: gybe
      MYSQL_PASSWORD_FILE: /secrets/mysql/password
      MYSQL_ROOT_PASSWORD_FILE: /secrets/mysql/root-password
      MYSQL_ROOT_HOST: localhost
    volumes: ['mysql:/var/lib/mysql', 'mysql-secrets:/secrets/mysql:ro']
    stop_grace_period: 1m
    healthcheck:
      <<: *probe
      # Over TCP, as the server that sets up a new database answers on the socket alone.
      test: [CMD, mysql, --defaults-extra-file=/secrets/mysql/client.cnf, -e, SELECT 1, gybe]
    depends_on:
      secrets: { condition: service_completed_successfully }

  rabbitmq:
    <<: *server
    image: ${RABBITMQ_IMAGE:-rabbitmq:4.2}
    # It keeps its data under its host's name.
    hostname: rabbitmq
    environment:
      RABBITMQ_CONFIG_FILE: /secrets/rabbitmq/rabbitmq.conf
    volumes: ['rabbitmq:/var/lib/rabbitmq', 'rabbitmq-secrets:/secrets/rabbitmq:ro']
    stop_grace_period: 1m
    healthcheck:
      <<: *probe
      # The port opens last. rabbitmq-diagnostics would start an Erlang VM for each check.
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/5672']
    depends_on:
      secrets: { condition: service_completed_successfully }

  migrate:
    <<: *gybe
    command: [migrate]
    restart: 'no'
    depends_on:
      mysql: { condition: service_healthy }

  api-server:
    <<: *gybe
    command: [api-server]
    ports: ['${BIND_ADDRESS:-127.0.0.1}:${API_PORT:-9890}:9890']
    healthcheck:
      <<: *probe
      test:
        - CMD
        - node
        - -e
        - &is-ready fetch(process.argv[1]).then(({ ok }) => process.exit(Number(!ok)))
        - http://127.0.0.1:9890/readyz

  alert-plugin:
    <<: *gybe
    command: [alert-plugin]
    ports: ['${BIND_ADDRESS:-127.0.0.1}:${ALERT_PORT:-9891}:9891']
    healthcheck:
      <<: *probe
      test: [CMD, node, -e, *is-ready, 'http://127.0.0.1:9891/readyz']

  conductor:
    <<: *gybe
    command: [conductor]
    scale: ${CONDUCTORS:-2}
    healthcheck:
      <<: *probe
      test: [CMD, node, -e, *is-ready, 'http://127.0.0.1:9892/readyz']

  # These two ask for no credentials, so BIND_ADDRESS does not apply to them.
  prometheus:
    <<: *server
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    ports: ['127.0.0.1:${PROMETHEUS_PORT:-9090}:9090']
    volumes:
      - prometheus:/prometheus
      - ./prometheus:/etc/prometheus:ro
      - ../helm/gybe/files/gybe.rules.yml:/etc/gybe.rules.yml:ro
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9090/-/ready']

  alertmanager:
    <<: *server
    image: ${ALERTMANAGER_IMAGE:-prom/alertmanager:v0.28.1}
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    ports: ['127.0.0.1:${ALERTMANAGER_PORT:-9093}:9093']
    volumes:
      - alertmanager:/alertmanager
      - ./alertmanager:/etc/alertmanager:ro
      - alertmanager-secrets:/secrets/alertmanager:ro
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9093/-/ready']
    depends_on:
      secrets: { condition: service_completed_successfully }

volumes:
  alertmanager:
  mysql:
  prometheus:
  rabbitmq:
  # One for each reader, so that none sees another's.
  alertmanager-secrets:
  gybe-secrets:
  mysql-secrets:
  rabbitmq-secrets:

# The whole system on one machine. Only the review page has a password, so every port is on loopback.
#
#   docker compose up                          Grafana on http://localhost:3000
#   docker compose up --scale worker=3         three workers
#   docker compose --profile sample up         with a scraper that sends invented listings
#   docker compose --profile review up         with the review page; export SHELFMATCH_REVIEW_PASSWORD first

name: shelfmatch

x-shelfmatch: &shelfmatch
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment: &servers
    SHELFMATCH_KAFKA_BOOTSTRAP: kafka:19092
    SHELFMATCH_REDIS_URL: redis://redis:6379/0

x-often: &often
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

services:
  kafka:
    image: apache/kafka:4.2.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # A scraper that starts before `topics` must not create them with the wrong settings.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
    healthcheck:
      <<: *often
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]

  redis:
    image: redis:8.2.2-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

  topics:
    <<: *shelfmatch
    command: [init]
    depends_on:
      kafka: {condition: service_healthy}

  sample-catalog:
    <<: *shelfmatch
    command: [catalog, load, --if-empty, /opt/shelfmatch/sample/catalog.csv]
    depends_on:
      topics: {condition: service_completed_successfully}
      redis: {condition: service_healthy}

  worker:
    <<: *shelfmatch
    command: [worker]
    restart: unless-stopped
    stop_grace_period: 45s
    depends_on:
      sample-catalog: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9464/readyz')"]

  review:
    <<: *shelfmatch
    profiles: [review]
    command: [review, --host, 0.0.0.0]
    restart: unless-stopped
    ports: ["127.0.0.1:8464:8464"]
    environment:
      <<: *servers
      # Taken from your shell. Without it the page refuses to start, since other containers can reach it.
      SHELFMATCH_REVIEW_PASSWORD:
    depends_on:
      sample-catalog: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8464))"]

  sample-scraper:
    <<: *shelfmatch
    profiles: [sample]
    init: true
    entrypoint: [sh, -c, "while shelfmatch publish /opt/shelfmatch/sample/listings.jsonl; do sleep 2; done"]
    restart: on-failure
    depends_on:
      topics: {condition: service_completed_successfully}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/shelfmatch.yml:ro
      - ./deploy/grafana/provider.yml:/etc/grafana/provisioning/dashboards/shelfmatch.yml:ro
      - ./deploy/grafana/dashboard.json:/etc/grafana/dashboards/shelfmatch.json:ro
      - grafana:/var/lib/grafana
    environment:
      # Anyone may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/shelfmatch.json
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]

volumes:
  kafka:
  redis:
  prometheus:
  grafana:

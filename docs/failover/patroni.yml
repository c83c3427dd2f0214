# Patroni's settings for each of three members. docs/failover.md gives the reasons, and the variables
# that hold a member's own name, addresses and passwords.
scope: fogwood

bootstrap:
  dcs:
    synchronous_mode: true
    synchronous_mode_strict: true
    ttl: 20
    loop_wait: 2
    retry_timeout: 8
    postgresql:
      use_pg_rewind: true
      parameters:
        wal_retrieve_retry_interval: 1s
  initdb:
    - encoding: UTF8
    - data-checksums

postgresql:
  authentication:
    superuser:
      username: postgres
    replication:
      username: replicator
  parameters:
    unix_socket_directories: ""
  pg_hba:
    - host all all samenet scram-sha-256
    - host replication replicator samenet scram-sha-256

# A watchdog resets the machine when its Patroni dies, and the test runs every member on one machine.
watchdog:
  mode: "off"

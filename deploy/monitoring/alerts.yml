# Prometheus rules. With the Prometheus Operator, this is the `spec` of a PrometheusRule.
groups:
  - name: trickhall
    rules:
      - alert: TrickhallShardsUnowned
        expr: (sum(trickhall_owned_shards) or vector(0)) < 256
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Some matches have no owner, or a table replica is not being scraped.
          description: |
            Run `admin status`. If it shows all 256 shards owned, mend the scraping.
            Otherwise no table replica can renew its lease: look at their logs and at PostgreSQL.
            Clocks stand still meanwhile, and no confirmed move is lost.
      - alert: TrickhallDatabaseDown
        expr: trickhall_dependency_up{dependency="database"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to PostgreSQL."
          description: |
            Check that the server is up, is the primary and has connections to spare.
            Do not restart the pods: they carry on by themselves once it is back.
            If it had to be restored from a backup, run `admin restore`.
      - alert: TrickhallNatsDown
        expr: trickhall_nats_connected == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach NATS."
          description: |
            Table replicas cannot pass players on to each other, and bots play poorly.
            Look at the NATS pods and their certificate. Their storage may be thrown away,
            since everything in it is also in PostgreSQL.
      - alert: TrickhallMovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(trickhall_move_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One move in a hundred takes over a quarter of a second.
          description: |
            If commit time has risen too while the event loop is on time, look at PostgreSQL's disk.
            If the event loop is late, table needs more replicas or less crowded nodes.
      - alert: TrickhallTableFull
        expr: sum(rate(trickhall_refusals_total{reason="TABLE_FULL"}[5m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Table is refusing new matches, to protect those in progress.
          description: |
            See whether its autoscaler has reached `maxReplicas`, or its pods are pending.
            If CPU is to spare, raise TRICKHALL_MAX_MATCHES along with the memory limit.
      - alert: TrickhallInternalErrors
        expr: sum(increase(trickhall_refusals_total{reason="INTERNAL"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A call failed through a fault in the server.
          description: |
            Search the logs for "a call failed", which has the RPC and the traceback.
            If it began with a release, roll that back.
      - alert: TrickhallMatchQuarantined
        expr: sum(increase(trickhall_refusals_total{reason="MATCH_QUARANTINED"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A match's log holds something that this release cannot read.
          description: |
            A newer release probably wrote it. Finish the rollout, or roll forward again.
            Other matches are not affected, and table's log names this one.
      - alert: TrickhallProjectionLagging
        expr: min by (projection, feed) (trickhall_projection_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.projection }} is behind on the {{ $labels.feed }} feed."
          description: |
            "could not follow a feed" or "cannot hear of bans and ended logins" in its log means
            that table, the lobby or the database is away. "a projection failed" is a fault in an
            entry's handling, which is retried until a release mends it. A rebuild also looks like
            this.
      - alert: TrickhallBotsSilent
        expr: sum(rate(trickhall_fallback_moves_total[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Table is making the bots' moves itself, because ai does not answer.
          description: |
            Check that the ai pods are ready and reach NATS.
            If their think time is high, they need more replicas.
      - alert: TrickhallMatchmakingSlow
        expr: >-
          histogram_quantile(0.9, sum by (le) (rate(trickhall_matchmaking_wait_seconds_bucket[15m])))
          > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One queued player in ten waits over a minute.
          description: |
            With few people online, those who decline bots simply wait, and nothing is wrong.
            Otherwise look for TABLE_FULL among the refusals, and at the lobby's log.
      - alert: TrickhallCertificateExpiring
        expr: min(trickhall_certificate_expiry_timestamp_seconds) - time() < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: The services' certificates run out within 30 days.
          description: |
            Apply `trickhall admin secrets` again, which renews them and that of NATS.
            The services pick theirs up by themselves. Restart the NATS pods.

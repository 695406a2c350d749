global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: briefwire
    # Compose's DNS gives the address of every replica.
    dns_sd_configs:
      - names: [gateway, scheduler, planner, searchers, fetcher, synthesizer, reporter]
        type: A
        port: 8000

# Add your site's slurm_account and slurm_partition to default-resources.
executor: slurm
jobs: 100
latency-wait: 30
# For the rules that state none: tables, figures and pages.
default-resources:
  mem_mb: 2000
  runtime: 10

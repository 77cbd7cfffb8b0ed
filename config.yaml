# Every key is optional, and these are the defaults. docs/configuration.md describes them all.

curriculum:
  count: 5
  random_examples: 10

calibration:
  band: [0.1, 0.6]

pr_collection:
  languages: [python, javascript, typescript, go, rust, java, c, cpp]
  repo_num: 100
  max_prs_per_repo: 50
  output_dir: artifacts/collected_prs
  filters:
    min_stars: 30
    min_merged_prs: 5
    min_language_percentage: 0.4
    max_days_since_push: 1095
    min_issue_body_length: 10
    min_files_changed: 1
    max_files_changed: 25
    max_lines_changed: 1500

# Behind a mirror:
# docker:
#   build_network: host
#   base_images:
#     python: my-base:latest

# Where `curator create` cannot work a repository out:
# repositories:
#   owner/name:
#     install: pip install -e ".[test]"
#     test: python -m pytest tests

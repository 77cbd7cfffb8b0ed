"""The keys of the pull-request pipeline, laid out as LegoFlow Curator's config.yaml has them.

A key typed `Any` is accepted so that such a file loads, and is not read.
"""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SecretStr, StringConstraints

from curator.config.section import LANGUAGES, Folder, Languages, Section

FolderName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Filters(Section):
    min_stars: int = Field(30, ge=0)
    min_merged_prs: int = Field(5, ge=0)
    min_language_percentage: float = Field(0.4, ge=0, le=1)
    max_days_since_push: int = Field(1095, ge=0, le=36500)
    min_issue_body_length: int = Field(10, ge=0)
    min_pr_body_length: int = Field(-1, ge=-1)
    min_files_changed: int = Field(1, ge=0)
    max_files_changed: int = Field(25, ge=1)
    max_lines_changed: int = Field(1500, ge=1)


class Collection(Section):
    enabled: bool = True
    languages: Languages = LANGUAGES
    repo_num: int = Field(100, ge=1)
    max_prs_per_repo: int = Field(50, ge=1)
    output_dir: Folder = Path("artifacts/collected_prs")
    token_limit: int = Field(32, ge=0)
    filters: Filters = Filters()


class PinnedRepository(Section):
    commit_id: Annotated[
        str, StringConstraints(strip_whitespace=True, to_lower=True, pattern="^[0-9a-fA-F]{40}$")
    ]
    url: str | None = None
    name: str | None = None
    role: Any = None


class MetaInfo(Section):
    repos: dict[FolderName, PinnedRepository] = Field(default_factory=dict)
    name: Any = None
    label: Any = None
    description: Any = None
    parent: Any = None
    blocks: Any = None
    dependencies: Any = None
    environment: Any = None
    resources: Any = None


class Inputs(Section):
    pr_collection: Collection | None = None
    github_token: SecretStr = SecretStr("")
    languages: Any = None
    llm_api: Any = Field(None, repr=False)


class Output(Section):
    path: Folder
    description: Any = None
    structure: Any = None
    extract_command: Any = None


class Outputs(Section):
    swe_tasks_dir: Output = Output(path=Path("artifacts/swe_tasks"))
    merged_tasks_dir: Output = Output(path=Path("artifacts/merged_swe_tasks"))
    logs: Any = None


class RuntimeInfo(Section):
    input: Inputs = Inputs()
    output: Outputs = Outputs()

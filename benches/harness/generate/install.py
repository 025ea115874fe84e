"""The skills of a v6.12 install, and the `_bmad` folder that lists them."""

from collections.abc import Iterator
from hashlib import sha256

from .prose import Prose

GUIDES = [f"references/guide-{number}.md" for number in range(1, 5)]
STEPS = [f"steps/step-0{number}-work.md" for number in range(1, 5)]


CORE = {"project_name": "harbour", "output_folder": "_bmad-output", "user_name": "Sam"}
CORE |= {"communication_language": "English", "document_output_language": "English"}
BMM = {
    "planning_artifacts": "{project-root}/_bmad-output/planning-artifacts",
    "implementation_artifacts": "{project-root}/_bmad-output/implementation-artifacts",
    "project_knowledge": "{project-root}/docs",
}


def skill_name(number: int) -> str:
    return f"bmad-agent-crew-{number}" if is_agent(number) else f"bmad-harbour-{number}"


def is_agent(number: int) -> bool:
    return number % 6 == 5


def files(prose: Prose, skills: int) -> Iterator[tuple[str, str]]:
    hashes = ["type,name,module,path,hash\n"]
    for number in range(skills):
        name = skill_name(number)
        for path, text in _skill(prose, number, skills):
            stem, kind = path.rpartition("/")[2].split(".")
            digest = sha256(text.encode()).hexdigest()
            hashes.append(f'"{kind}","{stem}","bmm","bmm/plan/{name}/{path}","{digest}"\n')
            yield f".claude/skills/{name}/{path}", text
    yield "_bmad/_config/files-manifest.csv", "".join(hashes)
    yield from _catalogues(prose, skills)
    yield from _configuration(prose, skills)


def overrides(skills: int) -> Iterator[tuple[str, str]]:
    for number in range(skills):
        table = "agent" if is_agent(number) else "workflow"
        yield f"_bmad/custom/{skill_name(number)}.toml", f'[{table}]\ntone = "Brisk"\n'


def _skill(prose: Prose, number: int, skills: int) -> Iterator[tuple[str, str]]:
    name, table = skill_name(number), "agent" if is_agent(number) else "workflow"
    others = [skill_name(prose.random.randrange(skills)) for _ in range(2)]
    mentions = [
        *(f"`{{{table}.{key}}}`" for key in ("persistent_facts", "on_complete", "tone")),
        *(f"`{{{key}}}`" for key in ("user_name", "communication_language", "date", "slug")),
        "{document_output_language}",
        "`{planning_artifacts}/prd.md`",
        "`{project-root}/_bmad/bmm/config.yaml`",
        "`{project-root}/_bmad/scripts/resolve_customization.py`",
        f"`{{skill-root}}/{GUIDES[1]}`",
        f"`{GUIDES[2]}`",
        f"`{GUIDES[3]}`",
        f"the `{others[0]}` skill",
    ]
    entry = (
        f"---\nname: {name}\ndescription: {prose.title()}. Use when the user asks for it.\n---\n\n"
        f"# {prose.title()}\n\nRead `./{GUIDES[0]}`, then follow [the steps](./{STEPS[0]}).\n\n"
        f"{prose.sections(14_200, mentions)}"
    )
    yield "SKILL.md", entry
    yield "customize.toml", _customization(prose, table, others)
    for path in GUIDES + STEPS:
        body = prose.sections(prose.random.randint(3_000, 16_500), mentions)
        following = STEPS[STEPS.index(path) + 1 :] if path in STEPS else []
        onward = f"Next, read `./{following[0].removeprefix('steps/')}`." if following else "Stop."
        yield path, f"# {prose.title()}\n\n{body}{onward}\n"


def _customization(prose: Prose, table: str, others: list[str]) -> str:
    settings = [
        "activation_steps_prepend = []",
        "activation_steps_append = []",
        'persistent_facts = ["file:{project-root}/**/project-context.md"]',
        'on_complete = ""',
        f'tone = "{prose.title()}"',
    ]
    if table == "agent":
        settings += [f'name = "{prose.noun().title()}"', f'title = "{prose.title()}"']
        settings += [
            f'[[agent.menu]]\ncode = "M{at}"\ndescription = "{prose.title()}"\nskill = "{other}"'
            for at, other in enumerate(others)
        ]
    commented = ("".join(f"# {prose.sentence()}\n" for _ in range(6)) + it for it in settings)
    return f"[{table}]\n\n" + "\n\n".join(commented) + "\n"


def _catalogues(prose: Prose, skills: int) -> Iterator[tuple[str, str]]:
    manifest = "canonicalId,name,description,module,path\n"
    menu = (
        "module,skill,display-name,menu-code,description,action,args,phase,preceded-by,"
        "followed-by,required,output-location,outputs\n"
    )
    for number in range(skills):
        name, title = skill_name(number), prose.title()
        manifest += f'"{name}","{name}","{title}","bmm","_bmad/bmm/plan/{name}/SKILL.md"\n'
        before = skill_name(number - 1) if number else ""
        menu += f'Harbour,{name},{title},H{number},"{prose.sentence()}",,,plan,{before},,'
        menu += "false,planning_artifacts,notes\n"
    yield "_bmad/_config/skill-manifest.csv", manifest
    yield "_bmad/_config/bmad-help.csv", menu
    yield "_bmad/bmm/module-help.csv", menu


def _configuration(prose: Prose, skills: int) -> Iterator[tuple[str, str]]:
    def lines(values: dict[str, str], separator: str) -> str:
        return "".join(f'{key}{separator}"{value}"\n' for key, value in values.items())

    modules = "".join(f"  - name: {name}\n    version: 6.12.0\n" for name in ("core", "bmm"))
    manifest = f"installation:\n  version: 6.12.0\nmodules:\n{modules}ides:\n  - claude-code\n"
    yield "_bmad/_config/manifest.yaml", manifest
    config = f"[core]\n{lines(CORE, ' = ')}\n[modules.bmm]\n{lines(BMM, ' = ')}"
    for number in filter(is_agent, range(skills)):
        agent = {"module": "bmm", "name": f"Crew {number}", "title": prose.title()}
        config += f"\n[agents.{skill_name(number)}]\n{lines(agent, ' = ')}"
    yield "_bmad/config.toml", config
    yield "_bmad/core/config.yaml", lines(CORE, ": ")
    yield "_bmad/bmm/config.yaml", lines(BMM | CORE, ": ")
    yield f"_bmad/custom/{skill_name(1)}.toml", '[workflow]\ntone = "Brisk"\n'
    yield "_bmad/scripts/resolve_customization.py", ""

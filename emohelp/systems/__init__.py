"""Named recognisers behind one interface. Each is a module whose ``parts()`` builds it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from emohelp.errors import require_choice

if TYPE_CHECKING:
    from emohelp.systems.base import System

SYSTEMS = ("gist", "prosody", "salience", "fusion", "compare", "light", "encoder")


def make_system(name: str, **settings: Any) -> "System":
    """A system by name. A setting goes to the part that has it: ``make_system("gist", window=0.5)``.

    ``rate`` states the sample rate of arrays.
    """
    from emohelp.systems.base import System

    require_choice("system", name, SYSTEMS)
    system = System(name, *import_module(f"{__name__}.{name}").parts())
    paths = [path for path in system.get_params() if "__" in path]
    for setting, value in settings.items():
        require_choice(f"{name} setting", setting, sorted({p.split("__")[-1] for p in paths}))
        value = tuple(value) if isinstance(value, list) else value
        system.set_params(**{path: value for path in paths if path.endswith(f"__{setting}")})
    return system

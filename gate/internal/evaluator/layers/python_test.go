package layers

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

func TestPython(t *testing.T) {
	app := with(nil, `src/app/__init__.py src/app/low/__init__.py src/app/low/peer.py src/app/high/__init__.py src/app/high/a.py
		src/app/high/b.py src/app/high/c.py src/app/high/d.py src/app/high/e/__init__.py`)
	run(t, map[string]scenario{
		"a subpackage with no __init__.py": {
			before: with(nil, "app/__init__.py app/high/a.py"),
			edits:  fileSet{"app/low/x.py": "from .. import high  # WANT app/high/__init__.py\nfrom .. import version\n"},
		},
		"absolute imports in a src layout": {before: app, edits: fileSet{"src/app/low/x.py": `
import os, app.high.a as a  # WANT src/app/high/a.py
from app.high.b import one, two  # WANT src/app/high/b.py
from app.high import (
    c,  # WANT src/app/high/c.py
    e as other,  # WANT src/app/high/e/__init__.py
)
from app import high, low  # WANT src/app/high/__init__.py
from app.high.api_pb2 import Message  # WANT src/app/high/api_pb2.py
def late():
    if TYPE_CHECKING:
        from app.high.d import *  # WANT src/app/high/d.py
`}},
		"relative imports": {before: app, edits: fileSet{"src/app/low/x.py": `
from . import peer
from .high import a
from ..high.a import name  # WANT src/app/high/a.py
from .. high import b  # WANT src/app/high/b.py
from .. import high  # WANT src/app/high/__init__.py
from ......high import c
`}},
		"importlib": {before: app, edits: fileSet{"src/app/low/x.py": `
import importlib
from importlib import import_module as load
importlib.import_module("app.high.a")  # WANT src/app/high/a.py
load("..high.b", __package__)  # WANT src/app/high/b.py
load(name=".c", package="app.high")  # WANT src/app/high/c.py
__import__('app.high.d')  # WANT src/app/high/d.py
load(f"app.high.e{suffix}")
load(name)
registry.import_module("app.high.e")
`}},
		"strings and comments": {before: app, edits: fileSet{"src/app/low/x.py": `
"""
import app.high.a
"""
# from app.high import b
target = "from app.high import c"
`}},
		"no packaging at all": {
			before: with(nil, "backend/app/high/a.py backend/app/high/b.py"),
			edits: fileSet{
				"backend/app/low/x.py": "from app.high import a  # WANT backend/app/high/a.py",
				"backend/app/low/y.py": "import high.b  # WANT backend/app/high/b.py",
			},
		},
		"names that belong to the standard library or a dependency": {
			[]policy.Layer{layer("low", "app/tasks.py", "app/jobs.py", "pkg/low.py"), layer("high", "**")},
			with(fileSet{"requirements.txt": "Celery==5\n"}, "app/celery.py app/redis.py app/types.py pkg/__init__.py pkg/yaml.py"),
			fileSet{
				"app/tasks.py": "from celery import Celery\nimport types",
				"app/jobs.py":  "import redis\nimport app.celery  # WANT app/celery.py",
				"pkg/low.py":   "import yaml",
			},
		},
		"a namespace shared by the members of a workspace": {
			before: with(fileSet{
				"pyproject.toml":        "[tool.uv.workspace]\nmembers = ['pkgs/*']\n",
				"pkgs/a/pyproject.toml": "", "pkgs/b/pyproject.toml": "[tool.setuptools]\npackage-dir = {'' = 'lib'}\n",
			}, "pkgs/a/ns/low/__init__.py pkgs/b/lib/ns/high/__init__.py"),
			edits: fileSet{"pkgs/a/ns/low/x.py": "from ns.high import X  # WANT pkgs/b/lib/ns/high/__init__.py"},
		},
		"a project that only the layers name": {
			[]policy.Layer{layer("low", "libs/core/"), layer("high", "apps/*/python/**")},
			with(fileSet{"apps/web/setup.cfg": "[options]\npackage_dir =\n    =python\n"}, "apps/web/python/web/views.py"),
			fileSet{"libs/core/x.py": "import web.views  # WANT apps/web/python/web/views.py"},
		},
	})
}

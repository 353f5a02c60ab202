"""Spark's Python daemon, with less work around each task. `spark.python.daemon.module` names this module."""

import gc
import zipimport

if __name__ == "__main__":
    # Imported before the fork, so that workers share these modules.
    import pandas  # noqa: F401
    import pyarrow.compute  # noqa: F401
    from pyspark import daemon

    # Before each task Spark invalidates the import caches, and Python 3.11 and 3.12 then read the directory of
    # every zip and jar on the path again, once for each package. Those archives never change.
    zipimport.zipimporter.invalidate_caches = lambda self: None  # type: ignore[method-assign]
    # After each task Spark collects garbage, which need not visit the modules. A batch makes many small objects.
    gc.freeze()
    gc.set_threshold(100_000)
    daemon.manager()

"""The one result view, as HTML: for the workbench, for a file, and for a notebook."""

from qspec.pages.render import report_fragment, report_page, report_view, stylesheet

__all__ = ["report_fragment", "report_page", "report_view", "stylesheet"]

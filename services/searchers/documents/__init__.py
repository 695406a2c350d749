"""The source that searches and reads the documents uploaded for a run."""

from briefwire.services.searchers.documents.source import PROFILE, Documents

__all__ = ["PROFILE", "Documents"]

"""Stored word lists."""

from sqlalchemy import delete, exists, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, undefer
from sqlalchemy.orm.interfaces import ORMOption

from wordswarm.base.caching import MB, cached
from wordswarm.base.fields import Json
from wordswarm.errors import ConflictError, NotFoundError
from wordswarm.lists.wordlist import WordList
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, upsert
from wordswarm_storage.tables import JobRow, ListRow


def upload(database: Database, wordlist: WordList, name: str | None, *, keep: bool = True) -> Json:
    """Stores a list. The same list again keeps its id, and the name that its jobs show."""
    values = columns(wordlist) | {"kept": keep, "name": name or None}
    first_name = func.coalesce(func.nullif(ListRow.name, ""), values["name"])
    changes = {"kept": True if keep else ListRow.kept, "name": first_name}
    with database.writing() as session:
        insert = upsert(session, ListRow).values(values)
        session.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes))
        return _view(session.get_one(ListRow, wordlist.digest))


@cached(16 * MB)
def columns(wordlist: WordList) -> Json:
    """A list's row. It takes long for a large list, so make it before the transaction begins."""
    return {
        "id": wordlist.digest,
        "lengths": {str(letters): count for letters, count in wordlist.lengths.items()},
        "has_counts": wordlist.counts is not None,
        "data": wordlist.to_bytes(),
        "kept": False,
        "created_at": Now(),
    }


def hold(session: Session, values: Json) -> None:
    """Makes sure that the list with these `columns` is stored, for a job about to use it."""
    query = select(ListRow.id).where(ListRow.id == values["id"])
    if session.scalar(query.with_for_update(read=True, key_share=True)) is None:
        # If another has just stored it, the update locks that row against a deletion.
        insert, same = upsert(session, ListRow).values(values), {"kept": ListRow.kept}
        session.execute(insert.on_conflict_do_update(index_elements=["id"], set_=same))


def release(database: Database, list_id: str) -> None:
    """Removes a list that is not kept, once no job uses it."""
    used = exists().where(JobRow.wordlist_id == list_id)
    try:
        with database.writing() as session:
            session.execute(delete(ListRow).where(ListRow.id == list_id, ~ListRow.kept, ~used))
    except IntegrityError:
        pass  # a new job took it up meanwhile


@cached(128 * MB, key=lambda database, list_id: list_id)
def load(database: Database, list_id: str) -> WordList:
    """The list's words. An id is a digest, so the cache cannot go stale."""
    with database.reading() as session:
        data = _row(session, list_id, undefer(ListRow.data)).data  # at once: it may be deleted
    return WordList.from_bytes(data)


def describe(database: Database, list_id: str) -> Json:
    with database.reading() as session:
        return _view(_row(session, list_id))


def kept(database: Database) -> list[Json]:
    query = select(ListRow).where(ListRow.kept).order_by(ListRow.created_at.desc())
    with database.reading() as session:
        return [_view(row) for row in session.scalars(query)]


def remove(database: Database, list_id: str) -> None:
    try:
        with database.writing() as session:
            _row(session, list_id)
            session.execute(delete(ListRow).filter_by(id=list_id))
    except IntegrityError as error:
        raise ConflictError(f"jobs still use word list {list_id}; delete them first") from error


def _row(session: Session, list_id: str, *options: ORMOption) -> ListRow:
    row = session.get(ListRow, list_id, options=options)
    if row is None:
        raise NotFoundError(f"there is no word list {list_id!r}; upload it first")
    return row


def _view(row: ListRow) -> Json:
    return {
        "id": row.id,
        "name": row.name,
        "words": sum(row.lengths.values()),
        "lengths": row.lengths,
        "has_counts": row.has_counts,
        "created_at": row.created_at,
    }

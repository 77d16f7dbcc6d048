package hivenative.topn;

/** One item of an ORDER BY. */
public final class SortKey {
  /** Which of the row's fields it sorts by, from 0. */
  public final int field;

  public final boolean descending;
  public final boolean nullsFirst;

  /** The place of NULLs does not turn with the direction. */
  public SortKey(int field, boolean descending, boolean nullsFirst) {
    this.field = field;
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }

  /** The words that follow the key's name. */
  @Override
  public String toString() {
    return (descending ? "DESC" : "ASC") + " NULLS " + (nullsFirst ? "FIRST" : "LAST");
  }
}

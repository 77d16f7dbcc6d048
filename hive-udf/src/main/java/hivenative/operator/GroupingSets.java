package hivenative.operator;

import hivenative.kernel.Column;
import java.util.Arrays;

/** Shows a batch as each grouping set sees it: some keys NULL, and the set's id as the last key. */
final class GroupingSets {
  private final long[] sets;
  private final Column[] nullKeys;
  private final Column[] ids;

  /** {@code keys} has a column of the right kind for each key, the id included. */
  GroupingSets(long[] sets, Column[] keys) {
    this.sets = sets.clone();
    Column[] nullsOfKind = {allNull(false), allNull(true)};
    nullKeys = new Column[keys.length - 1];
    for (int i = 0; i < nullKeys.length; i++) {
      nullKeys[i] = nullsOfKind[keys[i].holdsBytes() ? 1 : 0];
    }
    ids = new Column[sets.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = idColumn(sets[i]);
    }
  }

  private static Column allNull(boolean holdsBytes) {
    Column column = new Column(holdsBytes);
    for (int row = 0; row < Column.CAPACITY; row++) {
      column.setNull(row);
    }
    return column;
  }

  private static Column idColumn(long id) {
    Column column = new Column(false);
    for (int row = 0; row < Column.CAPACITY; row++) {
      column.setLong(row, id);
    }
    return column;
  }

  int count() {
    return sets.length;
  }

  Column[] view(Column[] columns, int set) {
    Column[] view = columns.clone();
    for (int key = 0; key < nullKeys.length; key++) {
      if ((sets[set] >>> (nullKeys.length - 1 - key) & 1) != 0) {
        view[key] = nullKeys[key];
      }
    }
    view[nullKeys.length] = ids[set];
    return view;
  }

  /** The keys of the grand total. */
  Column[] totalKeys() {
    Column[] keys = Arrays.copyOf(nullKeys, nullKeys.length + 1);
    keys[nullKeys.length] = idColumn((1L << nullKeys.length) - 1);
    return keys;
  }
}

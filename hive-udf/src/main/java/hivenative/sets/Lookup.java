package hivenative.sets;

import hivenative.kernel.Column;
import hivenative.kernel.Slice;
import hivenative.keys.KeyColumns;
import hivenative.keys.KeyKind;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A batch of keys to look for in one set, and the answers. */
public final class Lookup {
  private final KeyColumns keys;
  private final byte[] kind;
  private final boolean[] found = new boolean[Column.CAPACITY];

  /** For keys of these types. A bare NULL among them has no kind, and so matches any. */
  public Lookup(List<TypeInfo> types) {
    keys = new KeyColumns(types);
    boolean isNull = types.stream().anyMatch(type -> type.getTypeName().equals("void"));
    kind = isNull ? new byte[0] : KeyKind.of(types);
  }

  /** Fill them, then search. */
  public KeyColumns keys() {
    return keys;
  }

  /** Answers for each row of the keys. */
  public void search(Workbench on, Slice set) {
    on.kernel().contains(set, kind, keys.columns(), keys.rows(), found);
  }

  /** Whether part of the row's key is NULL. */
  public boolean isNull(int row) {
    for (Column column : keys.columns()) {
      if (column.isNull(row)) {
        return true;
      }
    }
    return false;
  }

  /** The last search's answer. */
  public boolean isFound(int row) {
    return found[row];
  }
}

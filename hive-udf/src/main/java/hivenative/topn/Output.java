package hivenative.topn;

import hivenative.kernel.BatchReceiver;
import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Takes a top-N kernel's rows: the columns that it was given, then each row's number. */
public abstract class Output implements BatchReceiver {
  /** Holds each batch during {@link #accept}. */
  protected final KeyColumns values;

  /** For a kernel whose input has these types. */
  protected Output(List<TypeInfo> types) {
    List<TypeInfo> numbered = new ArrayList<>(types);
    numbered.add(TypeInfoFactory.longTypeInfo);
    values = KeyColumns.carrying(numbered);
  }

  @Override
  public final Column[] columns() {
    return values.columns();
  }
}

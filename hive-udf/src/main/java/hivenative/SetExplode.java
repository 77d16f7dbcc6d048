package hivenative;

import hivenative.kernel.BatchReceiver;
import hivenative.kernel.Column;
import hivenative.kernel.Release;
import hivenative.kernel.Slice;
import hivenative.keys.KeyKind;
import hivenative.keys.KeyReader;
import hivenative.sets.SetArguments;
import hivenative.sets.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** {@code native_set_explode}. */
@Description(
    name = "native_set_explode",
    value = "_FUNC_(s, 'type'[, 'type'...]) - One row for each key of a set",
    extended =
        "Name a type for each column that the set was made from. No rows for NULL.\n"
            + "Example:\n"
            + "  > SELECT dt, uid FROM daily_users LATERAL VIEW _FUNC_(users, 'bigint') k AS uid;")
public final class SetExplode extends GenericUDTF {
  static {
    Release.loadAllClasses();
  }

  private transient ObjectInspector setInspector;
  private transient byte[] kind;
  private transient Workbench bench;
  private transient BatchReceiver rows;

  @Override
  @SuppressWarnings("deprecation") // Hive calls this one from the newer one, and so does Spark.
  public StructObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    SetArguments.checkNumber(this, arguments.length >= 2, "a set and the types of its key");
    SetArguments.checkBinary(this, 0, arguments[0].getTypeName());
    List<TypeInfo> types = new ArrayList<>();
    List<String> names = new ArrayList<>();
    List<ObjectInspector> inspectors = new ArrayList<>();
    KeyReader[] readers = new KeyReader[arguments.length - 1];
    for (int i = 0; i < readers.length; i++) {
      String text = SetArguments.constantText(arguments[i + 1]);
      try {
        types.add(typeOf(text));
        readers[i] = new KeyReader(types.get(i));
      } catch (RuntimeException e) {
        throw new UDFArgumentTypeException(
            i + 1, "expected a constant that names one type, such as 'bigint', not '" + text + "'");
      }
      names.add(readers.length == 1 ? "key" : "key" + (i + 1));
      inspectors.add(readers[i].inspector());
    }
    setInspector = arguments[0];
    kind = KeyKind.of(types);
    bench = new Workbench();
    rows = new Forwarder(readers);
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, inspectors);
  }

  /**
   * Hive's parser for types takes neither capitals, nor spaces around signs, nor all of SQL's
   * names.
   */
  private static TypeInfo typeOf(String text) {
    String plain = text.toLowerCase(Locale.ROOT).replaceAll("\\s*([<>(),:])\\s*", "$1");
    List<TypeInfo> types =
        TypeInfoUtils.getTypeInfosFromTypeString(plain.replaceAll("\\binteger\\b(?!:)", "int"));
    if (types.size() != 1) {
      throw new IllegalArgumentException(text);
    }
    return types.get(0);
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    Slice set = SetArguments.bytesOf(arguments[0], setInspector);
    if (set != null) {
      bench.kernel().explode(set, kind, rows);
    }
  }

  @Override
  public void close() {
    if (bench != null) {
      bench.close();
    }
  }

  @Override
  public String toString() {
    return SetArguments.nameOf(this);
  }

  private final class Forwarder implements BatchReceiver {
    private final KeyReader[] readers;
    private final Column[] columns;
    private final Object[] values;

    Forwarder(KeyReader[] readers) {
      this.readers = readers;
      columns = new Column[readers.length];
      values = new Object[readers.length];
      for (int i = 0; i < readers.length; i++) {
        columns[i] = readers[i].newColumn();
      }
    }

    @Override
    public Column[] columns() {
      return columns;
    }

    @Override
    public void accept(int count) throws HiveException {
      for (int row = 0; row < count; row++) {
        for (int i = 0; i < values.length; i++) {
          values[i] = readers[i].read(columns[i], row);
        }
        forward(values);
      }
    }
  }
}

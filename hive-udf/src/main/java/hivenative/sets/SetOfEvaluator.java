package hivenative.sets;

import hivenative.aggregate.SetBuffer;
import hivenative.aggregate.SetEvaluator;
import hivenative.kernel.StoredSets.Operator;
import java.io.Serializable;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedUDAFs;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;

/** Ends a set as a stored set. Partials do not name their kind of key, so the plan carries it. */
@VectorizedUDAFs(VectorSetOf.class)
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public final class SetOfEvaluator extends SetEvaluator implements Serializable {
  private static final long serialVersionUID = 1L;

  private byte[] kind;

  /** Two, since a large set is sorted in parts that are merged while the sorting goes on. */
  private transient Workbench sorting;

  private transient Workbench merging;

  /** For Kryo. */
  public SetOfEvaluator() {}

  /** For keys of a {@link hivenative.keys.KeyKind}. */
  public SetOfEvaluator(byte[] kind) {
    this.kind = kind.clone();
  }

  /** For {@link VectorSetOf}. */
  public byte[] kind() {
    return kind.clone();
  }

  @Override
  protected ObjectInspector resultInspector() {
    return PrimitiveObjectInspectorFactory.writableBinaryObjectInspector;
  }

  @Override
  public BytesWritable terminate(AggregationBuffer buffer) throws HiveException {
    if (sorting == null) {
      sorting = new Workbench();
      merging = new Workbench();
    }
    SetPile parts = new SetPile();
    ((SetBuffer) buffer)
        .read(
            (store, set) ->
                sorting
                    .kernel()
                    .build(store, set, kind, part -> parts.addChecked(merging, Operator.OR, part)));
    byte[] whole = parts.result();
    return new BytesWritable(whole == null ? sorting.emptySet() : whole);
  }
}

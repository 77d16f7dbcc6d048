package hivenative.plan;

import hivenative.compat.HiveApi;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/** The edge into a reducer, from one vertex or from the branches of a union. */
public final class Shuffle {
  private final Dag dag;
  private final TezWork graph;

  /** The reducer itself, or the join that Hive has folded it into. */
  public final BaseWork consumer;

  public final ReduceWork reducer;

  /** A producer, or the union of them. */
  private final BaseWork source;

  public final List<BaseWork> producers;
  private final TezEdgeProperty edge;

  /** Declines any input but one plain shuffle. */
  public Shuffle(Dag dag, BaseWork consumer, ReduceWork reducer) throws Declined {
    this.dag = dag;
    this.consumer = consumer;
    this.reducer = reducer;
    graph = dag.graph();
    Map<Integer, String> inputs = reducer.getTagToInput();
    List<BaseWork> sources =
        graph.getParents(consumer).stream()
            .filter(parent -> inputs.containsValue(parent.getName()))
            .collect(Collectors.toList());
    Declined.unless(sources.size() == 1 && !reducer.getNeedsTagging(), "its input is unusual");
    source = sources.get(0);
    edge = graph.getEdgeProperty(source, consumer);
    Declined.unless(
        edge.getEdgeType() == EdgeType.SIMPLE_EDGE
            || edge.getEdgeType() == EdgeType.CUSTOM_SIMPLE_EDGE,
        "its input is not a plain shuffle");
    producers = source instanceof UnionWork ? membersOf(source) : Collections.singletonList(source);
    Declined.unless(
        producers.stream().noneMatch(UnionWork.class::isInstance), "it reads a nested union");
  }

  private List<BaseWork> membersOf(BaseWork union) {
    return graph.getChildren(union).stream()
        .filter(child -> graph.getEdgeType(union, child) == EdgeType.CONTAINS)
        .collect(Collectors.toList());
  }

  /** The descriptors of a producer's sinks into this shuffle. */
  public List<ReduceSinkDesc> sinksIn(BaseWork producer) {
    return Operators.allIn(producer).stream()
        .filter(operator -> operator.getConf() instanceof ReduceSinkDesc)
        .map(operator -> (ReduceSinkDesc) operator.getConf())
        .filter(sink -> consumer.getName().equals(sink.getOutputName()))
        .collect(Collectors.toList());
  }

  /** What a sink sends as a reducer's column, such as {@code KEY.reducesinkkey0}. */
  public static ExprNodeDesc sentAs(String column, ReduceSinkDesc sink) throws Declined {
    String side = column.startsWith("KEY.") ? "Key" : "Value";
    int position =
        HiveApi.list(sink, "getOutput" + side + "ColumnNames")
            .indexOf(column.substring(column.indexOf('.') + 1));
    Declined.unless(position >= 0, "a column's origin is unknown");
    return HiveApi.<ExprNodeDesc>list(sink, "get" + side + "Cols").get(position);
  }

  /** Makes the reducer expect this sink's rows. Rows without a key need no sorting. */
  public void carry(ReduceSinkDesc sink) {
    describeInput(reducer, sink);
    if (HiveApi.list(sink, "getKeyCols").isEmpty()) {
      edge.setEdgeType(EdgeType.CUSTOM_SIMPLE_EDGE);
    }
  }

  /** Tells a reducer the keys and values that it gets. */
  static void describeInput(ReduceWork reducer, ReduceSinkDesc sink) {
    reducer.setKeyDesc(sink.getKeySerializeInfo());
    int tag = Math.max(0, sink.getTag());
    reducer.setTagToValueDesc(new ArrayList<>(Collections.nCopies(tag + 1, null)));
    reducer.getTagToValueDesc().set(tag, sink.getValueSerializeInfo());
  }

  /**
   * Puts a new reducer between the producers and the consumer. With {@code keepDirectEdge}, the
   * producers go on feeding the consumer too, in a union with the new reducer. Returns the edge
   * into it.
   */
  public TezEdgeProperty insert(ReduceWork middle, boolean keepDirectEdge) {
    graph.add(middle);
    TezEdgeProperty inward = new TezEdgeProperty(EdgeType.SIMPLE_EDGE);
    graph.connect(source, middle, inward);
    middle.getTagToInput().put(0, source.getName());
    graph.disconnect(source, consumer);

    BaseWork newSource = middle;
    if (keepDirectEdge) {
      newSource = new UnionWork(dag.newVertexName("Union"));
      graph.add(newSource);
      graph.connect(newSource, middle, new TezEdgeProperty(EdgeType.CONTAINS));
      for (BaseWork producer : producers) {
        graph.connect(newSource, producer, new TezEdgeProperty(EdgeType.CONTAINS));
      }
    }
    graph.connect(newSource, consumer, edge);
    String newName = newSource.getName();
    reducer
        .getTagToInput()
        .replaceAll((tag, name) -> name.equals(source.getName()) ? newName : name);
    return inward;
  }
}

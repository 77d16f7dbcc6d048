package hivenative.plan;

import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** One Tez job of a statement, as the rewrites see it. Each calls {@link #willChange} first. */
public final class Dag {
  private final TezWork graph;
  private final HiveConf conf;
  private final VertexVectorizer vectorizer;
  private Snapshot original;

  Dag(TezWork graph, HiveConf conf) {
    this.graph = graph;
    this.conf = conf;
    vectorizer = new VertexVectorizer(this);
  }

  /** Vertices and edges. */
  public TezWork graph() {
    return graph;
  }

  /** The statement's settings. */
  public HiveConf conf() {
    return conf;
  }

  /** A new list, parents before their children. */
  public List<BaseWork> vertices() {
    return graph.getAllWork();
  }

  /** Hive's vectorizer, for this DAG. */
  public VertexVectorizer vectorizer() {
    return vectorizer;
  }

  /** A name such as "Reducer 7" that no vertex has. Hive numbers all kinds in one sequence. */
  public String newVertexName(String kind) {
    long last = 0;
    for (BaseWork vertex : vertices()) {
      for (BaseWork part : Operators.partsOf(vertex)) {
        last = Math.max(last, Long.parseLong("0" + part.getName().replaceAll("\\D", "")));
      }
    }
    return kind + " " + (last + 1);
  }

  /** Makes the changes that follow undoable. A plan that nothing changes is never copied. */
  public void willChange() {
    if (original == null) {
      original = new Snapshot(graph);
    }
  }

  void undo() {
    if (original != null) {
      original.restore();
    }
  }
}

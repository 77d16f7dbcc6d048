package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;

/**
 * Finds the counts that a materialized view might answer. Hive matches a count(DISTINCT) with a
 * grouping view only after its own rewrite of the count, so that rewrite must stay on for them.
 */
final class MaterializedViews {
  private static final Pattern GROUPS = Pattern.compile("\\b(group\\s+by|distinct)\\b");

  private MaterializedViews() {}

  static boolean mayAnswer(Configuration conf, StatementText text) throws HiveException {
    // The tables that a view could be built on, as a view's expanded text spells them.
    List<String> sources = new ArrayList<>();
    for (Table table : text.tables) {
      if (AcidUtils.isTransactionalTable(table) || table.isNonNative()) {
        sources.add("`" + table.getDbName() + "`.`" + table.getTableName() + "`");
      }
    }
    return conf.getBoolean("hive.materializedview.rewriting", false)
        && !sources.isEmpty()
        && allViews().stream().anyMatch(view -> groupsAny(view, sources));
  }

  private static boolean groupsAny(Table view, List<String> sources) {
    String text = view.getViewExpandedText().toLowerCase(Locale.ROOT);
    return view.isRewriteEnabled()
        && GROUPS.matcher(text).find()
        && sources.stream().anyMatch(text::contains);
  }

  private static List<Table> allViews() throws HiveException {
    Hive metastore = Hive.get();
    if (HiveApi.has(metastore, "getAllMaterializedViewObjectsForRewriting")) {
      return metastore.getAllMaterializedViewObjectsForRewriting();
    }
    List<Table> views = new ArrayList<>();
    for (String database : metastore.getAllDatabases()) {
      views.addAll(metastore.getAllMaterializedViewObjects(database));
    }
    return views;
  }
}

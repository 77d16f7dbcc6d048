package hivenative.plan.distinct;

import hivenative.compat.HiveApi;
import hivenative.plan.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Finds the counts that a materialized view might answer. Hive matches a count(DISTINCT) with a
 * grouping view only after its own rewrite of the count, so that rewrite must stay on for them.
 */
final class MaterializedViews {
  private static final Pattern GROUPS = Pattern.compile("\\b(group\\s+by|distinct)\\b");

  /** The tables read that a view could be built on, as a view's expanded text spells them. */
  private final Set<String> sources = new HashSet<>();

  private boolean countsDistinct;

  private MaterializedViews() {}

  static boolean mayAnswer(Configuration conf, ASTNode statement) {
    if (!conf.getBoolean("hive.materializedview.rewriting", false)) {
      return false;
    }
    try {
      MaterializedViews search = new MaterializedViews();
      search.read(statement);
      return search.countsDistinct
          && !search.sources.isEmpty()
          && allViews().stream().anyMatch(search::groupsSource);
    } catch (HiveException | ParseException e) {
      return true; // Hive's own planning reports what is wrong.
    }
  }

  private void read(ASTNode query) throws HiveException, ParseException {
    countsDistinct |= Syntax.contains(query, node -> Syntax.is(node, "TOK_FUNCTIONDI"));
    for (ASTNode reference : Syntax.find(query, node -> Syntax.is(node, "TOK_TABREF"))) {
      Table table = lookUp((ASTNode) reference.getChild(0));
      if (table != null && table.isView()) {
        read(ParseUtils.parse(table.getViewExpandedText(), null));
      } else if (table != null && (AcidUtils.isTransactionalTable(table) || table.isNonNative())) {
        sources.add("`" + table.getDbName() + "`.`" + table.getTableName() + "`");
      }
    }
  }

  /** Null for a name that is no table, such as that of a WITH clause. */
  private static Table lookUp(ASTNode name) throws HiveException {
    String first = BaseSemanticAnalyzer.unescapeIdentifier(name.getChild(0).getText());
    if (name.getChildCount() == 1) {
      return Hive.get().getTable(SessionState.get().getCurrentDatabase(), first, false);
    }
    String second = BaseSemanticAnalyzer.unescapeIdentifier(name.getChild(1).getText());
    return Hive.get().getTable(first, second, false);
  }

  private boolean groupsSource(Table view) {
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

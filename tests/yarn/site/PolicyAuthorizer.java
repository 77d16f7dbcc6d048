import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzPluginException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory;

/**
 * SQL-standard authorization, plus policies of the kind that Ranger adds. In table staff, the user
 * analyst may not read salary, sees one letter of each name, and sees only the north.
 */
public final class PolicyAuthorizer implements HiveAuthorizerFactory {
  @Override
  public HiveAuthorizer createHiveAuthorizer(
      HiveMetastoreClientFactory metastore,
      HiveConf conf,
      HiveAuthenticationProvider user,
      HiveAuthzSessionContext session)
      throws HiveAuthzPluginException {
    HiveAuthorizer standard =
        new SQLStdHiveAuthorizerFactory().createHiveAuthorizer(metastore, conf, user, session);
    return (HiveAuthorizer)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class},
            (proxy, method, arguments) ->
                call(standard, "analyst".equals(user.getUserName()), method, arguments));
  }

  private static Object call(
      HiveAuthorizer standard, boolean restricted, Method method, Object[] arguments)
      throws Throwable {
    if (restricted && method.getName().equals("needTransform")) {
      return true;
    }
    if (restricted && method.getName().equals("applyRowFilterAndColumnMasking")) {
      return masked(staffAmong(arguments[1]));
    }
    if (restricted && method.getName().equals("checkPrivileges")) {
      for (HivePrivilegeObject table : staffAmong(arguments[1])) {
        if (table.getColumns() != null && table.getColumns().contains("salary")) {
          throw new HiveAccessControlException("column salary is private");
        }
      }
    }
    try {
      return method.invoke(standard, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static List<HivePrivilegeObject> staffAmong(Object objects) {
    List<HivePrivilegeObject> tables = new ArrayList<>();
    for (Object each : (List<?>) objects) {
      HivePrivilegeObject object = (HivePrivilegeObject) each;
      if ("staff".equals(object.getObjectName())) {
        tables.add(object);
      }
    }
    return tables;
  }

  private static List<HivePrivilegeObject> masked(List<HivePrivilegeObject> tables) {
    for (HivePrivilegeObject table : tables) {
      List<String> cells = new ArrayList<>(table.getColumns());
      cells.replaceAll(column -> column.equals("name") ? "substr(name, 1, 1)" : column);
      table.setCellValueTransformers(cells);
      table.setRowFilterExpression("region = 'north'");
    }
    return tables;
  }
}

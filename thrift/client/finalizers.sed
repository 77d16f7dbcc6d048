# The finalizers that Thrift generates do not call their parent's, which leaks with every object.
/^wire_.*_finalize (GObject \*object)$/,/^}$/ {
    s/^}$/  G_OBJECT_CLASS (g_type_class_peek (THRIFT_TYPE_STRUCT))->finalize (object);\n}/
}

package dev.drover.kube.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.kube.config.Kubeconfig.Entry;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a kubeconfig that has the user of another, and that works from whichever folder it is saved in. */
final class KubeconfigExport {
    private KubeconfigExport() {}

    /** The cluster, the user and the context all get the name, so that kubeconfigs of several edges can be merged. */
    static ObjectNode of(Kubeconfig source, String name, ObjectNode cluster) {
        ObjectNode document =
                Json.object().put("apiVersion", "v1").put("kind", "Config").put("current-context", name);
        ObjectNode server = cluster.deepCopy();
        // An exec plugin may read its settings from the cluster's extensions.
        server.setAll(source.cluster().fields().<ObjectNode>deepCopy().retain("proxy-url", "extensions"));
        ObjectNode context = Json.object().put("cluster", name).put("user", name);
        if (!source.namespace().isEmpty()) {
            context.put("namespace", source.namespace());
        }
        Map.of("cluster", server, "user", user(source.user()), "context", context).entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(entry -> document.putArray(entry.getKey() + "s")
                        .addObject()
                        .put("name", name)
                        .set(entry.getKey(), entry.getValue()));
        return document;
    }

    private static ObjectNode user(Entry user) {
        ObjectNode copy = withAbsolutePaths(user, "client-certificate", "client-key", "tokenFile");
        if (user.has("exec")) {
            Entry exec = user.child("exec");
            // A bare name is looked up on the PATH.
            ObjectNode plugin =
                    exec.text("command").contains("/") ? withAbsolutePaths(exec, "command") : withAbsolutePaths(exec);
            copy.set("exec", plugin.put("provideClusterInfo", exec.isTrue("provideClusterInfo")));
        }
        Entry provider = user.child("auth-provider");
        if (provider.has("config")) {
            copy.withObjectProperty("auth-provider")
                    .set("config", withAbsolutePaths(provider.child("config"), "idp-certificate-authority"));
        }
        return copy;
    }

    private static ObjectNode withAbsolutePaths(Entry entry, String... files) {
        ObjectNode copy = entry.fields() instanceof ObjectNode fields ? fields.deepCopy() : Json.object();
        Stream.of(files)
                .filter(entry::has)
                .forEach(field -> copy.put(field, entry.path(field).toString()));
        return copy;
    }
}

package dev.drover.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.Kubeconfig.Entry;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Parses and writes the kubeconfig that an edge's Secret holds. The Secret's author must not be able to run a program
 * or read a file on Drover's host. No message quotes the document, since messages end up in status and logs.
 */
public final class EdgeKubeconfig {
    private static final String NAME = "edge";

    private EdgeKubeconfig() {}

    /** The settings of the document's current context. The environment can name a proxy and certificate authorities. */
    public static Config parse(byte[] bytes, Map<String, String> env) {
        String displayName = "the edge's kubeconfig";
        JsonNode document = KubeconfigDocument.parse(bytes, displayName);
        Kubeconfig chosen =
                Kubeconfig.choose(displayName, List.of(new Entry(document, Path.of(NAME))), Optional.empty());
        refusePrograms(chosen);
        refuseFiles(chosen, chosen.cluster(), Kubeconfig.CLUSTER_FILES);
        refuseFiles(chosen, chosen.user(), Kubeconfig.USER_FILES);
        refuseFiles(chosen, chosen.user(), List.of("tokenFile"));
        RestConfig config = KubeconfigSettings.of(chosen);
        config.environment = env;
        return config;
    }

    /** A document that {@link #parse} accepts: one context of {@code file}, with the files it refers to inlined. */
    public static String selfContained(Path file, Optional<String> context) {
        Kubeconfig chosen = choose(file, context);
        refusePrograms(chosen);
        return inline(chosen, file);
    }

    /** Like {@link #selfContained}, but without credentials, for an edge that uses a credential command. */
    public static String withoutCredentials(Path file, Optional<String> context) {
        Kubeconfig chosen = choose(file, context);
        ObjectNode user = chosen.user().fields().deepCopy();
        user.retain("as", "as-uid", "as-groups", "as-user-extra");
        Kubeconfig bare = new Kubeconfig(chosen.displayName(), chosen.cluster(), new Entry(user, file));
        if (!KubeconfigSettings.of(bare.inlined()).server().isEncrypted()) {
            throw new DroverException(
                    chosen.displayName() + " has a plain HTTP server, to which no token is sent; use https");
        }
        return inline(bare, file);
    }

    private static Kubeconfig choose(Path file, Optional<String> context) {
        return Kubeconfig.choose("the kubeconfig " + file, List.of(Entry.read(file)), context);
    }

    private static String inline(Kubeconfig chosen, Path file) {
        Kubeconfig inlined = chosen.inlined();
        ObjectNode user = inlined.user().fields().deepCopy();
        if (chosen.user().has("tokenFile")) {
            user.put("token", new String(chosen.user().content("tokenFile"), UTF_8).strip());
        }
        user.remove(List.of("tokenFile", "extensions"));
        ObjectNode cluster = inlined.cluster().connectionFields();
        // Fail here on whatever Drover would refuse in the Secret.
        KubeconfigSettings.of(new Kubeconfig(chosen.displayName(), inlined.cluster(), new Entry(user, file)));

        ObjectNode document = Json.object();
        document.put("apiVersion", "v1").put("kind", "Config").put("current-context", NAME);
        document.putArray("clusters").addObject().put("name", NAME).set("cluster", cluster);
        document.putArray("users").addObject().put("name", NAME).set("user", user);
        ObjectNode context = document.putArray("contexts").addObject().put("name", NAME);
        context.putObject("context").put("cluster", NAME).put("user", NAME);
        return document.toPrettyString();
    }

    private static void refusePrograms(Kubeconfig chosen) {
        for (String field : List.of("exec", "auth-provider")) {
            if (chosen.user().has(field)) {
                throw new DroverException(chosen.displayName() + " uses " + field
                        + ", which is refused for an edge; give it a token or a client certificate,"
                        + " or name a credential command with `drover join --exec`");
            }
        }
    }

    private static void refuseFiles(Kubeconfig chosen, Entry entry, List<String> fields) {
        for (String field : fields) {
            if (entry.has(field)) {
                throw new DroverException(chosen.displayName() + " refers to a file in " + field
                        + ", which is refused in a Secret; `drover join` stores the file's content instead");
            }
        }
    }
}

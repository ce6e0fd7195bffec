package dev.drover.cli.join;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.install.BundledManifests;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.gateway.client.JoinedAddress;
import dev.drover.pull.format.MailboxNames;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Generates the kubeconfig and the manifest that {@code join --pull} hands to an edge's agent. */
public record AgentFiles(String edge, HubAddress hub, String token, String image) {
    public static final String REMOVAL = "Remove its agent: on the edge, `kubectl delete namespace,clusterrolebinding "
            + MailboxNames.AGENT + "` and `kubectl -n drover-system delete secrets -l drover.dev/cache`";

    private static final Pattern IMAGE = Pattern.compile(
            "([A-Za-z0-9.-]+(:\\d+)?/)?[a-z0-9][a-z0-9._/-]*(:\\w[\\w.-]{0,127})?(@[a-z0-9]+:[0-9a-f]{32,})?");

    /** The given image, or else the image that the build makes and the Helm chart runs. */
    public static String image(@Nullable String given) {
        if (given == null) {
            return "drover:" + requireNonNullElse(AgentFiles.class.getPackage().getImplementationVersion(), "latest");
        }
        if (!IMAGE.matcher(given.strip()).matches()) {
            throw new DroverException("'" + given + "' cannot name an image; give one such as example.com/drover:1.0");
        }
        return given.strip();
    }

    String kubeconfig() {
        String user = MailboxNames.account(edge);
        ObjectNode document =
                Json.object().put("apiVersion", "v1").put("kind", "Config").put("current-context", "hub");
        ObjectNode cluster = entry(document, "cluster", "hub");
        cluster.put("server", hub.url().toASCIIString());
        hub.authority().ifPresent(pem -> cluster.put("certificate-authority-data", pem));
        hub.tlsServerName().ifPresent(name -> cluster.put("tls-server-name", name));
        hub.gateway().ifPresent(published -> cluster.set("extensions", JoinedAddress.extensions(published)));
        entry(document, "user", user).put("token", token);
        ObjectNode context = entry(document, "context", "hub").put("cluster", "hub");
        context.put("user", user);
        if (hub.gateway().isEmpty()) {
            context.put("namespace", MailboxNames.namespace(edge));
        }
        return document.toPrettyString() + "\n";
    }

    /** Adds the only cluster, user or context of a kubeconfig, and returns its fields. */
    private static ObjectNode entry(ObjectNode kubeconfig, String type, String name) {
        return kubeconfig.putArray(type + "s").addObject().put("name", name).putObject(type);
    }

    String manifest() {
        return BundledManifests.text("agent/edge.yaml")
                .replace("${name}", Json.base64(edge))
                .replace("${kubeconfig}", Json.base64(kubeconfig()))
                .replace("${image}", image);
    }

    /** Whether a file's text is a kubeconfig that {@link #kubeconfig} did not generate. */
    static boolean isOtherKubeconfig(String text) {
        return text.contains("contexts") && text.contains("clusters") && !text.contains(MailboxNames.account(""));
    }

    @Override
    public String toString() {
        return "the files of " + edge;
    }

    /** Where {@code join --pull} writes the files. Each place is checked before the hub is changed. */
    public record Destinations(Optional<CredentialOutput> kubeconfig, Optional<CredentialOutput> manifest) {
        public static Destinations prepare(@Nullable Path kubeconfig, @Nullable Path manifest, PrintWriter out) {
            Destinations files = new Destinations(
                    Optional.ofNullable(kubeconfig).map(path -> CredentialOutput.at(path, out)),
                    Optional.ofNullable(manifest).map(path -> CredentialOutput.at(path, out)));
            if (files.kubeconfig.map(CredentialOutput::place).equals(files.manifest.map(CredentialOutput::place))) {
                throw new DroverException(
                        "--agent-kubeconfig and --agent-manifest name the same place; give each its own");
            }
            return files;
        }

        public void write(AgentFiles files) {
            kubeconfig.ifPresent(output -> output.write(files.kubeconfig()));
            manifest.ifPresent(output -> output.write(files.manifest()));
        }

        /** Whether standard output must be kept free of messages. */
        public boolean usesStdout() {
            return kubeconfig.filter(CredentialOutput::mayBeStdout).isPresent()
                    || manifest.filter(CredentialOutput::mayBeStdout).isPresent();
        }

        public String nextStep(String edge) {
            return manifest.map(output -> "on the edge, run `kubectl apply -f " + output.shellName() + "`")
                    .orElseGet(() -> "on the edge, run `drover agent " + edge + " --kubeconfig "
                            + kubeconfig.orElseThrow().shellName() + " --edge-kubeconfig FILE`");
        }
    }
}

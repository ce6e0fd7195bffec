package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.sandbox.Waiting;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "install", description = "Put Drover's CRDs and namespace on the hub. Safe to repeat.")
final class InstallCommand implements Runnable {
    static final List<String> PLURALS = List.of("edgeclusters", "propagations");
    private static final Duration SERVING = Duration.ofMinutes(1);

    @Spec
    CommandSpec command;

    @Mixin
    HubOptions options;

    @Override
    public void run() {
        try (Connection hub = options.connect()) {
            install(hub, Terminal.of(command));
        }
    }

    static void install(Connection hub, Terminal terminal) {
        ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        namespace.putObject("metadata").put("name", Marks.SYSTEM_NAMESPACE);
        apply(hub, namespace);
        PLURALS.forEach(plural -> Manifests.read("crds/" + plural + ".yaml").forEach(crd -> apply(hub, crd)));
        if (!Waiting.until(SERVING, () -> isServed(hub))) {
            throw new DroverException("the hub took Drover's CRDs but does not serve them;"
                    + " `kubectl describe crd edgeclusters.drover.dev propagations.drover.dev` says why");
        }
        terminal.line("Installed EdgeCluster, Propagation and " + Marks.SYSTEM_NAMESPACE + " on " + hub.address());
    }

    private static void apply(Connection hub, JsonNode object) {
        if (hub.call(Request.apply(Manifests.path(object), object))
                .path("metadata")
                .has("deletionTimestamp")) {
            throw new DroverException(object.path("kind").asText() + " "
                    + object.at("/metadata/name").asText() + " is being deleted; install again when it is gone");
        }
    }

    /** Discovery is the last to learn of a kind, and kubectl cannot use one before that. */
    private static boolean isServed(Connection hub) {
        Reply reply = hub.send(Request.get("/apis/" + Connection.API));
        return !reply.isNotFound()
                && hub.require(reply).findValuesAsText("name").containsAll(PLURALS);
    }
}

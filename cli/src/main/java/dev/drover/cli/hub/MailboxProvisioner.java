package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Kind;
import dev.drover.kube.http.ApiPaths;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.MailboxResources;
import java.util.Optional;

/** A pull edge's place on the hub, from the making of its mailbox until that is removed. */
public record MailboxProvisioner(BlockingKubeClient hub, String edge) {
    /** A mailbox that is on its way out is no obstacle, since Drover makes it again once it has gone. */
    public void begin(MailboxResources resources) {
        ApiResponse namespace = hub.send(resources.createNamespace());
        if (!namespace.isConflict()) {
            hub.require(namespace);
        }
        ApiResponse binding = hub.send(resources.createBinding());
        boolean isGoing = binding.isAbsent(resources.namespace())
                || binding.json().findValuesAsText("reason").contains("NamespaceTerminating");
        if (!binding.isConflict() && !isGoing) {
            hub.require(binding);
        }
    }

    /**
     * Removes the agent's credentials and the mailbox.
     *
     * @param leave makes it no pull edge any more, before which Drover would make the mailbox again
     */
    public void end(Runnable leave) {
        new AgentAccount(hub, edge).revoke();
        leave.run();
        if (hub.find(path()).flatMap(this::owner).isPresent()) {
            ApiResponse response = hub.send(ApiRequest.delete(path()));
            // The garbage collector may have been quicker.
            if (!response.isNotFound() && !response.isConflict()) {
                hub.require(response);
            }
        }
    }

    /** The UID of the EdgeCluster of this name, past or present, for which an object was made. */
    Optional<String> owner(JsonNode object) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> owner.path("kind").asText().equals(Kind.EDGE.name())
                        && owner.path("name").asText().equals(edge))
                .map(owner -> owner.path("uid").asText())
                .findFirst();
    }

    private String path() {
        return ApiPaths.namespace(MailboxNames.namespace(edge));
    }
}

package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Kind;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.MailboxResources;
import java.util.Optional;

/** Creates and deletes a pull edge's mailbox on the hub: its Namespace and RoleBinding. */
public record MailboxProvisioner(BlockingKubeClient hub, String edge) {
    /** Creates the mailbox. A terminating mailbox is no error, since Drover creates it again once it has gone. */
    public void create(MailboxResources resources) {
        hub.callUnless(resources.createNamespace(), ApiResponse::isConflict);
        hub.callUnless(
                resources.createBinding(),
                response -> response.isConflict()
                        || response.isAbsent(resources.namespace())
                        || response.json().findValuesAsText("reason").contains("NamespaceTerminating"));
    }

    /**
     * Deletes the agent's credentials and the mailbox.
     *
     * @param leave takes the edge out of pull mode; until then Drover would create the mailbox again
     */
    public void delete(Runnable leave) {
        new AgentAccount(hub, edge).revoke();
        leave.run();
        String path = ApiPaths.namespace(MailboxNames.namespace(edge));
        if (hub.find(path).flatMap(this::owner).isPresent()) {
            // The garbage collector may have been quicker.
            hub.callUnless(ApiRequest.delete(path), response -> response.isNotFound() || response.isConflict());
        }
    }

    /** The UID of the object's owner, if that is a past or present EdgeCluster of this name. */
    Optional<String> owner(JsonNode object) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> owner.path("kind").asText().equals(Kind.EDGE.name())
                        && owner.path("name").asText().equals(edge))
                .map(owner -> owner.path("uid").asText())
                .findFirst();
    }
}

package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.mailbox.Addresses;
import dev.drover.mailbox.Premises;
import dev.drover.model.Kind;
import java.util.Optional;

/** A pull edge's place on the hub, from the making of its mailbox until that is removed. */
record Tenancy(Connection hub, String edge) {
    /** A mailbox that is on its way out is no obstacle, since Drover makes it again once it has gone. */
    void begin(Premises premises) {
        Reply namespace = hub.send(premises.createNamespace());
        if (!namespace.isConflict()) {
            hub.require(namespace);
        }
        Reply binding = hub.send(premises.createBinding());
        boolean isGoing = binding.isAbsent(premises.namespace())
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
    void end(Runnable leave) {
        new AgentAccount(hub, edge).revoke();
        leave.run();
        if (hub.find(path()).flatMap(this::owner).isPresent()) {
            Reply reply = hub.send(Request.delete(path()));
            // The garbage collector may have been quicker.
            if (!reply.isNotFound() && !reply.isConflict()) {
                hub.require(reply);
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
        return ApiPaths.namespace(Addresses.namespace(edge));
    }
}

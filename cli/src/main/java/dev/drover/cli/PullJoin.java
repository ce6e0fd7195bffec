package dev.drover.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.mailbox.Premises;
import dev.drover.model.DroverException;
import java.util.Map;
import java.util.Optional;

/** Registers a pull edge. If its agent can get no credentials, the hub is left as it was. */
record PullJoin(Connection hub, String name) {
    record Result(Edges.Joined joined, AgentAccount.Token token) {}

    Result join(Map<String, String> labels, boolean rotate) {
        new PullParts(hub).requireInstalled();
        new AgentAccount(hub, name).requireNoStranger();
        Edges edges = new Edges(hub);
        EdgeCluster edge = new EdgeCluster(hub, name);
        ObjectNode wanted = Edges.described(name, labels);
        ObjectNode spec = wanted.putObject("spec");
        spec.putObject("pull");

        Optional<ObjectNode> found = hub.find(edge.path());
        if (found.isEmpty()) {
            return new Result(Edges.Joined.NEW, moveIn(edges.create(wanted), () -> {}, () -> hub.delete(edge.path())));
        }
        ObjectNode known = found.get();
        if (known.path("metadata").has("deletionTimestamp")) {
            throw new DroverException("the EdgeCluster " + name + " is being deleted; join again when it is gone");
        }
        if (Edges.isPull(known)) {
            edge.patch(wanted);
            return new Result(Edges.Joined.KNOWN, provide(known, rotate));
        }
        // The edge is served by push until its agent has all that it needs.
        spec.putNull("push");
        AgentAccount.Token token = moveIn(known, () -> edge.patch(wanted), () -> {});
        edges.dropCredentials(known);
        return new Result(Edges.Joined.SWITCHED, token);
    }

    private AgentAccount.Token moveIn(ObjectNode edge, Runnable finish, Runnable undo) {
        try {
            AgentAccount.Token token = provide(edge, false);
            finish.run();
            return token;
        } catch (DroverException failure) {
            try {
                new Tenancy(hub, name).end(undo);
            } catch (DroverException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private AgentAccount.Token provide(ObjectNode edge, boolean rotate) {
        Premises premises = new Premises(name, edge.at("/metadata/uid").asText());
        new Tenancy(hub, name).begin(premises);
        return new AgentAccount(hub, name).token(premises, rotate);
    }
}

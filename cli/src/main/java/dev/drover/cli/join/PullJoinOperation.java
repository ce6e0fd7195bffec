package dev.drover.cli.join;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.AgentAccount;
import dev.drover.cli.hub.AgentAccount.Token;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.EdgeClusterClient.Joined;
import dev.drover.cli.install.HubInstaller;
import dev.drover.core.DroverException;
import dev.drover.pull.format.MailboxResources;
import java.util.Map;
import java.util.Optional;

/** Registers a pull edge: its EdgeCluster, mailbox and agent token. Without a token, the hub is left as it was. */
public record PullJoinOperation(BlockingKubeClient hub, String name) {
    public record Result(Joined joined, Token token) {}

    public Result join(Map<String, String> labels, boolean rotate) {
        new HubInstaller(hub).requirePullMode();
        new AgentAccount(hub, name).requireNoUnmanagedObject();

        EdgeClusterClient edge = new EdgeClusterClient(hub, name);
        ObjectNode wanted = edge.manifest(labels);
        ObjectNode spec = wanted.putObject("spec");
        spec.putObject("pull");

        Optional<ObjectNode> found = hub.find(edge.path());
        if (found.isEmpty()) {
            Token token = provisionOrUndo(edge.create(wanted), () -> {}, () -> hub.delete(edge.path()));
            return new Result(Joined.NEW, token);
        }
        ObjectNode known = found.get();
        if (known.path("metadata").has("deletionTimestamp")) {
            throw new DroverException("the EdgeCluster " + name + " is being deleted; join again when it is gone");
        }
        if (EdgeClusterClient.hasAgent(known)) {
            edge.patch(wanted);
            return new Result(Joined.KNOWN, provision(known, rotate));
        }
        // The edge is served by push until its agent has all that it needs.
        spec.putNull("push");
        Token token = provisionOrUndo(known, () -> edge.patch(wanted), () -> {});
        edge.deleteCredentials(known);
        return new Result(Joined.SWITCHED, token);
    }

    private Token provisionOrUndo(ObjectNode edge, Runnable finish, Runnable undo) {
        try {
            Token token = provision(edge, false);
            finish.run();
            return token;
        } catch (DroverException failure) {
            try {
                new AgentAccount(hub, name).deleteWithMailbox(undo);
            } catch (DroverException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private Token provision(ObjectNode edge, boolean rotate) {
        MailboxResources resources =
                new MailboxResources(name, edge.at("/metadata/uid").asText());
        AgentAccount account = new AgentAccount(hub, name);
        account.createMailbox(resources);
        return account.token(resources, rotate);
    }
}

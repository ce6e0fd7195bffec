package dev.drover.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.StatusCondition;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.hub.HubLedger;
import dev.drover.kube.ApiRequest;
import dev.drover.ledger.Ledger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code drover release}: asks the running Drover, through the hub's ledger, to release the deletion brake. */
@Command(name = "release", description = "Let the deletions that the brake holds go ahead, and accept a restored hub.")
public final class ReleaseCommand extends HubCommand implements Runnable {
    @Override
    public void run() {
        Terminal terminal = terminal();
        try (BlockingKubeClient hub = options.connect()) {
            List<JsonNode> edges = hub.list(EdgeClusterClient.PLURAL);
            // Only the running Drover knows the hub's id, so each ledger gets the request.
            List<String> ledgers = hub.call(ApiRequest.get(Ledger.CONFIG_MAPS))
                    .path("items")
                    .valueStream()
                    .map(ReleaseCommand::name)
                    .filter(name -> name.startsWith(HubLedger.PREFIX))
                    .toList();
            if (ledgers.isEmpty()) {
                terminal.line("Drover has not run on this hub, so it holds nothing");
                return;
            }
            ObjectNode request = Json.object();
            request.putObject("data").put(HubLedger.RELEASE, Instant.now().toString());
            ledgers.forEach(name -> hub.call(ApiRequest.mergePatch(Ledger.path(name), request)));
            namesWith(edges, "WithdrawalHeld")
                    .ifPresent(names -> terminal.line("The deletions held on " + names + " will go ahead"));
            namesWith(edges, "HubBehind")
                    .ifPresent(names -> terminal.line("The hub, as it is now, will be sent to " + names));
            terminal.line("The brake's count starts again");
        }
    }

    private static Optional<String> namesWith(List<JsonNode> edges, String condition) {
        List<String> names = edges.stream()
                .filter(edge -> StatusCondition.of(edge, condition).isTrue())
                .map(ReleaseCommand::name)
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(MessageText.firstFew(names));
    }

    private static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }
}

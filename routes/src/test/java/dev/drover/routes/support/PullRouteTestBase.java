package dev.drover.routes.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.app.PullWiring;
import dev.drover.core.Json;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.awaitility.core.ThrowingRunnable;

/** Adds the pull edge p, with a scripted agent, to the three push edges. */
public abstract class PullRouteTestBase extends RolloutRouteTestBase {
    public static final String PULL = "EdgeCluster.drover.dev//p";

    public final MemoryMailboxes mailboxes = new MemoryMailboxes();
    public final ScriptedAgent agent = new ScriptedAgent(mailboxes.cache, this::write, "p");

    /** The field of p's spec that chooses its transport. */
    protected String pullSpec() {
        return "pull: {}";
    }

    /** Makes one of the agent's writes. */
    protected CompletableFuture<ApiResponse> write(String edge, MailboxWrite write) {
        return mailboxes.write(edge, write);
    }

    /** Adds p's transport to the routes, and returns the endpoint that edges.yaml would call for it. */
    protected String installTransport(CamelContext camel) throws Exception {
        PullWiring.of(wiring, mailboxes, mailboxes.cache, mailboxes, Duration.ofMinutes(5))
                .install(camel, mailboxes);
        load(camel, "mailbox");
        return "direct:drover-import-reports";
    }

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        String checkEdge = installTransport(camel);
        // Stands where edges.yaml would.
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("work:edges")
                        .filter(routes.body().isEqualTo("p"))
                        .setHeader("DroverEdge", routes.body())
                        .setProperty("wasOpen", () -> wiring.edgeStates.get("p").isOpen())
                        .to(checkEdge)
                        .setBody(routes.constant(MemoryHub.key(PULL)))
                        .to("work:status")
                        .filter(exchange -> !exchange.getProperty("wasOpen")
                                .equals(wiring.edgeStates.get("p").isOpen()))
                        .to("direct:drover-edge-changed"));
        return camel;
    }

    public void joinThePullEdge() {
        hub.put("Namespace//drover-edge-p", "{}");
        hub.put("RoleBinding.rbac.authorization.k8s.io/drover-edge-p/drover-agent", "{}");
        hub.put(PULL, "{metadata: {labels: {name: p}}, spec: {" + pullSpec() + "}}");
    }

    /** Lets the agent sync until the assertion holds. */
    public void withAgent(ThrowingRunnable assertion) {
        eventually(() -> {
            agent.sync();
            assertion.run();
        });
    }

    /** An object as the mailbox has it. A missing node if the mailbox lacks it, or is incomplete. */
    public JsonNode inMailbox(String id) {
        return mailboxes.cache.of("p").complete().stream()
                .flatMap(MailboxSnapshot::manifests)
                .filter(manifest -> manifest.key().equals(MemoryHub.key(id)))
                .<JsonNode>map(manifest -> manifest.put().body().tree())
                .findFirst()
                .orElse(Json.object().path("absent"));
    }
}

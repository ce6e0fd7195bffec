package dev.drover.app;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.placement.PlacementBean;
import dev.drover.policy.PolicyBean;
import dev.drover.preview.PreviewSteps;
import dev.drover.render.RenderBean;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.safety.SafeguardReconciler;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectSet;
import dev.drover.state.CopyState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.model.Model;
import org.apache.camel.support.DefaultExchange;

/**
 * Runs the steps of a preview on a Camel context of its own, which has the pipeline's beans, the routes that render a
 * copy, and the user's transform. Only {@code direct:} routes are loaded, so nothing runs unless a step is called.
 */
final class CamelPreviewSteps implements PreviewSteps {
    /** The copies that a transform gets at once, so that those on which it hangs time out together. */
    private static final int TRANSFORMS_AT_ONCE = 128;

    private final Main main = new Main();
    private final HubWiring wiring;
    private final ProducerTemplate producer;
    private final SafeguardReconciler safeguards;

    CamelPreviewSteps(
            HubWiring wiring,
            ClusterAccess clusters,
            Settings settings,
            List<UserRouteReader.Source> userRoutes,
            Consumer<CamelContext> connect) {
        this.wiring = wiring;
        Properties properties = settings.all();
        properties.setProperty("camel.main.routes-include-pattern", properties.getProperty("preview.routes"));
        main.setInitialProperties(properties);

        main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeInitialize(BaseMainSupport support) {
                CamelContext context = support.getCamelContext();
                wiring.install(context, clusters, new SimpleMeterRegistry(), settings.unreachableAfter());
                if (!userRoutes.isEmpty()) {
                    connect.accept(context);
                }
            }

            @Override
            public void afterConfigure(BaseMainSupport support) {
                RouteLoader.load(support.getCamelContext(), new DialectSet(List.of()), userRoutes);
                dropUserSources(support.getCamelContext());
            }
        });
        try {
            main.start();
        } catch (RuntimeException | StackOverflowError e) {
            RuntimeException fault = RouteLoader.attributeToFile(e, main.getCamelContext(), userRoutes);
            main.stop();
            throw fault;
        }

        this.producer = main.getCamelContext().createProducerTemplate();
        this.safeguards =
                new SafeguardReconciler(wiring.restoreGuard, wiring.brakeState, clusters.ledger(), wiring.brakeGate);
    }

    /** A user's route with a source of its own must not start in a command that only reads. */
    private static void dropUserSources(CamelContext context) {
        Model model = context.getCamelContextExtension().getContextPlugin(Model.class);
        try {
            model.removeRouteDefinitions(model.getRouteDefinitions().stream()
                    .filter(route -> !route.getInput().getEndpointUri().startsWith("direct:"))
                    .toList());
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    @Override
    public void place() {
        PolicyBean policies = main.lookup("policies", PolicyBean.class);
        for (ObjectKey policy : policies.all()) {
            Exchange exchange = exchange(policy);
            policies.choose(exchange);
            policies.commit(exchange);
        }
        PlacementBean placement = main.lookup("placement", PlacementBean.class);
        wiring.hubCache.keys().forEach(object -> placement.trackCopies(object, null));
    }

    @Override
    public DesiredState desiredState(CopyKey copy) {
        return call("direct:drover-desired-state", copy);
    }

    @Override
    public DesiredState desiredStateAtRevision(CopyKey copy) {
        return call("direct:drover-desired-state-at-revision", copy);
    }

    private DesiredState call(String route, CopyKey copy) {
        Exchange done = producer.send(route, exchange(copy));
        if (done.getException() != null) {
            throw RuntimeCamelException.wrapRuntimeException(done.getException());
        }
        return done.getMessage().getBody(DesiredState.class);
    }

    @Override
    public void assumeWritten(Set<CopyKey> settings) {
        wiring.restarts.assumeWritten(settings);
    }

    @Override
    public int renderThreads() {
        return main.lookup("render", RenderBean.class).hasTransform(main.getCamelContext()) ? TRANSFORMS_AT_ONCE : 1;
    }

    @Override
    public Set<CopyKey> reviewRollouts() {
        Set<CopyKey> copies = new HashSet<>();
        wiring.hubCache.policiesWithRollout().forEach(policy -> copies.addAll(wiring.rollouts.simulate(policy.key())));
        return copies;
    }

    @Override
    public void confirmRemoval(CopyKey key) {
        CopyState copy = wiring.copies.get(key).orElseThrow();
        if (copy.desire() instanceof CopyState.Desire.Unwanted unwanted) {
            wiring.confirmationGate.grant(new DeletionConfirmationGate.Due(key, copy.source(), unwanted));
        }
    }

    @Override
    public void reviewBrake(List<CopyKey> removals) {
        safeguards.review(removals).join();
    }

    @Override
    public DesiredState passGates(CopyKey copy, DesiredState desired) {
        return wiring.gates.pass(copy, desired);
    }

    private Exchange exchange(Object key) {
        Exchange exchange = new DefaultExchange(main.getCamelContext());
        exchange.getMessage().setBody(key);
        return exchange;
    }

    @Override
    public void close() {
        main.stop();
    }
}

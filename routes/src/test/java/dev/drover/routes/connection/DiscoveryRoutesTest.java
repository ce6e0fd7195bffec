package dev.drover.routes.connection;

import static dev.drover.routes.support.RouteTestBase.SETTINGS;
import static dev.drover.routes.support.RouteTestBase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.ConnectedRouteTestBase;
import org.junit.jupiter.api.Test;

/** discovery.yaml. */
class DiscoveryRoutesTest extends ConnectedRouteTestBase {
    @Test
    void aNewKindOnTheHubIsWatchedAndItsObjectsAreDelivered() {
        deliverSettings();
        edge.serve("Widget.example.com", "v1", "widgets", true);
        hub.serve("Widget.example.com", "v1", "widgets", true);
        hub.put(
                "CustomResourceDefinition.apiextensions.k8s.io//widgets.example.com",
                "spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}}");
        hub.put("Widget.example.com/shop/w", "spec: {size: 1}");
        eventually(() -> assertThat(
                        edge.get("Widget.example.com/shop/w").at("/spec/size").asInt())
                .isOne());
        assertThat(hub.requests).contains("WATCH /apis/example.com/v1/widgets");
    }

    @Test
    void aLostHubIsWaitedForAndItsChangesAreDeliveredOnceItIsBack() {
        deliverSettings();
        hub.goDown();
        eventually(() -> assertThat(application.whyNotReady()).contains("the hub does not answer"));
        eventually(() -> assertThat(hub.openWatches()).isZero());
        hub.put(SETTINGS, "data: {colour: blue}");
        expectColour(edge, "red");

        hub.recover();
        expectColour(edge, "blue");
        assertThat(edge.requests).noneMatch(request -> request.startsWith("DELETE"));
        assertThat(restarts).hasValue(0);
    }

    @Test
    void anotherClusterAtTheHubsAddressRestartsDrover() {
        eventually(() -> assertThat(application.whyNotReady()).isEmpty());
        hub.delete("Namespace//kube-system");
        hub.put("Namespace//kube-system", "{}");
        eventually(() -> assertThat(restarts).hasPositiveValue());
    }
}

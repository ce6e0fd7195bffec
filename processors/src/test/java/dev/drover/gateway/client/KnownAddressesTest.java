package dev.drover.gateway.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.KubeconfigSamples;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Tests which announcements an agent follows, and reads the stored formats of the first release with a gateway. */
class KnownAddressesTest {
    private static final String OLD_CA = KubeconfigSamples.text("server.crt");
    private static final String NEW_CA = KubeconfigSamples.text("server-next.crt");
    private static final GatewayAddress OLD = new GatewayAddress("https://old.test", OLD_CA);
    private static final GatewayAddress NEW = new GatewayAddress("https://new.test", NEW_CA);

    private static KnownAddresses joined(GatewayAddress own, Optional<GatewayAddress> published) {
        RestConfig kubeconfig = own.applyTo(new RestConfig());
        published.ifPresent(address -> kubeconfig.clusterExtensions = JoinedAddress.extensions(address));
        return JoinedAddress.initial(kubeconfig);
    }

    @Test
    void theOldAddressIsTheFallbackUntilTheNewOneHasWorked() {
        KnownAddresses known = joined(OLD, Optional.of(OLD)).afterAnnouncement(NEW);

        assertThat(known.candidates())
                .containsExactly(
                        NEW, new GatewayAddress(NEW.url(), OLD_CA), new GatewayAddress(OLD.url(), NEW_CA), OLD);
        assertThat(known.afterAdmission(OLD)).isEqualTo(known);
        assertThat(known.afterAdmission(NEW).candidates()).containsExactly(NEW);
    }

    @Test
    void aChosenUrlStaysWhileTheAuthorityIsFollowed() {
        GatewayAddress relay = new GatewayAddress("https://relay.test", OLD_CA);
        assertThat(joined(relay, Optional.of(OLD)).afterAnnouncement(NEW).announced())
                .isEqualTo(new GatewayAddress(relay.url(), NEW_CA));
    }

    @Test
    void aChosenAuthorityStaysWhileTheUrlIsFollowed() {
        String proxyCa = KubeconfigSamples.text("ec.crt");
        KnownAddresses known = joined(new GatewayAddress(OLD.url(), proxyCa), Optional.of(OLD));
        assertThat(known.afterAnnouncement(new GatewayAddress(NEW.url(), "")).announced())
                .isEqualTo(new GatewayAddress(NEW.url(), proxyCa));
    }

    @Test
    void aKubeconfigWrittenByHandFollowsOnceItsAddressHasBeenAnnounced() {
        KnownAddresses known = joined(OLD, Optional.empty());

        assertThat(known.afterAnnouncement(NEW).candidates()).containsExactly(OLD);
        assertThat(known.afterAnnouncement(new GatewayAddress(OLD.url(), NEW_CA + OLD_CA))
                        .afterAnnouncement(NEW)
                        .announced())
                .isEqualTo(NEW);
    }

    @Test
    void theStoredFormatsAreRead() {
        JsonNode addresses = Json.parse("""
                {"announced": {"url": "https://b", "ca.crt": ""}, "working": {"url": "https://a", "ca.crt": "pem"},
                 "followsUrl": true, "followsCa": false, "origin": "0"}""");
        assertThat(KnownAddresses.read(addresses))
                .contains(new KnownAddresses(
                        new GatewayAddress("https://a", "pem"), new GatewayAddress("https://b", ""), true, false));

        RestConfig kubeconfig = new GatewayAddress("https://a", "").applyTo(new RestConfig());
        kubeconfig.clusterExtensions = Json.parse("""
                [{"name": "drover.dev/gateway", "extension": {"publishedUrl": "https://a",
                  "publishedCaSha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}}]""");
        assertThat(JoinedAddress.initial(kubeconfig).afterAnnouncement(NEW).announced())
                .isEqualTo(NEW);
    }

    @Test
    void anAddressWithoutTlsIsNeverTaken() {
        assertThat(GatewayAddress.read(new GatewayAddress("http://plain.test", "").toJson()))
                .isEmpty();
    }
}

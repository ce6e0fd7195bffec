package dev.drover.kube;

import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The ID token of a kubeconfig's {@code oidc} auth-provider. Once it has expired, the issuer is asked for the next. */
record OidcLogin(Config config, String subject) implements Supplier<KubeconfigToken.Lease> {
    @Override
    public KubeconfigToken.Lease get() {
        Map<String, String> values = config.getAuthProvider().getConfig();
        String token = OpenIDConnectionUtils.idTokenExpired(config) ? renew(values) : values.get("id-token");
        return KubeconfigToken.Lease.unlimited(KubeconfigSettings.token(token == null ? "" : token, subject));
    }

    private String renew(Map<String, String> values) {
        try {
            return OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(
                            config,
                            values,
                            HttpClientUtils.getHttpClientFactory().newBuilder())
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException | IllegalArgumentException e) {
            throw new DroverException("the OIDC issuer of " + subject + " gave no new token: " + Failures.describe(e));
        }
    }

    /** Leaves the config out, since it holds tokens. */
    @Override
    public String toString() {
        return subject;
    }
}

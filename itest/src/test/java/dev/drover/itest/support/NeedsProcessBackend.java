package dev.drover.itest.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

/**
 * Skips a test on k3s, because it needs what only a sandbox of local processes has: pods that are ready whatever their
 * image and end when the test says so, backups, or one etcd for all clusters.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfEnvironmentVariable(named = "KUBE_BACKEND", matches = "k3s", disabledReason = "needs local processes")
public @interface NeedsProcessBackend {}

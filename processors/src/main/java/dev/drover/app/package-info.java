/** Starts the hub, the agent and the preview on camel-main, and constructs the beans that their routes name. */
package dev.drover.app;

apiVersion: v2
name: baleen
description: A crawl fleet that gives AI agents only web pages that passed a prompt-injection scan
type: application
version: 0.1.0
appVersion: "0.1.0"
# The frontier's preStop hook is the built-in sleep.
kubeVersion: ">=1.30.0-0"

;;; stack-lsp.el --- Eglot set-up for Heat and CloudFormation templates  -*- lexical-binding: t -*-

;;; Commentary:

;; Eglot runs one server for a buffer, so stack-lsp gets major modes of its
;; own.  Files are given those modes by their content, and all other YAML and
;; JSON keeps its usual mode and server.  It needs the yaml-mode package.

;;; Code:

(require 'eglot)
(require 'js)
(require 'yaml-mode)

(define-derived-mode stack-lsp-yaml-mode yaml-mode "Stack"
  "Major mode for templates and environments in YAML.")

(define-derived-mode stack-lsp-json-mode js-mode "Stack"
  "Major mode for templates and environments in JSON.")

(defconst stack-lsp--marker
  (rx bol (* (any " \t{\""))
      (or (seq (or "heat_template_version" "HeatTemplateFormatVersion"
                   "AWSTemplateFormatVersion" "resource_registry"
                   "parameter_defaults")
               (* (any "\" ")) ":")
          (seq "Type" (+ (any "\"' :")) "AWS::")))
  "Matches a line that only a template or an environment has.")

(defun stack-lsp--yaml-p ()
  "Return non-nil if the buffer holds a template or an environment."
  (and buffer-file-name
       (member (file-name-extension buffer-file-name)
               '("yaml" "yml" "json" "template" "hot" "env"))
       (let ((case-fold-search nil))
         (save-excursion (re-search-forward stack-lsp--marker nil t)))))

(defun stack-lsp--json-p ()
  "Return non-nil if the buffer holds a template or an environment in JSON."
  (and (looking-at-p "[ \t\r\n]*{") (stack-lsp--yaml-p)))

(add-to-list 'magic-mode-alist '(stack-lsp--yaml-p . stack-lsp-yaml-mode))
(add-to-list 'magic-mode-alist '(stack-lsp--json-p . stack-lsp-json-mode))
(add-to-list 'eglot-server-programs
             '((stack-lsp-yaml-mode stack-lsp-json-mode) "stack-lsp"))
(add-hook 'stack-lsp-yaml-mode-hook #'eglot-ensure)
(add-hook 'stack-lsp-json-mode-hook #'eglot-ensure)

(provide 'stack-lsp)
;;; stack-lsp.el ends here

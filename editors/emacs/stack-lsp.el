;;; stack-lsp.el --- Eglot set-up for stack-lint  -*- lexical-binding: t -*-

;;; Commentary:

;; Eglot runs one server for a buffer, so stack-lsp gets major modes of its
;; own.  Files are given those modes by their content, and all other YAML and
;; JSON keeps its usual mode and server.  It needs the yaml-mode package.
;;
;; Terraform's files stay with terraform-mode and terraform-ls if you have that
;; mode, and the findings of stack-lint are added through Flymake.  There,
;; M-x stack-lsp-hcl-mode gives a buffer to stack-lsp.  Without that mode, all
;; such files go to stack-lsp.

;;; Code:

(require 'conf-mode)
(require 'eglot)
(require 'flymake)
(require 'js)
(require 'let-alist)
(require 'seq)
(require 'subr-x)
(require 'yaml-mode)

(define-derived-mode stack-lsp-yaml-mode yaml-mode "Stack"
  "Major mode for templates and environments in YAML.")

(define-derived-mode stack-lsp-json-mode js-mode "Stack"
  "Major mode for templates and environments in JSON.")

(define-derived-mode stack-lsp-toml-mode conf-toml-mode "Stack"
  "Major mode for the SAM CLI's configuration.")

(define-derived-mode stack-lsp-hcl-mode prog-mode "Stack"
  "Major mode for Terraform's files, where no other is installed."
  (setq-local comment-start "# "))

(defconst stack-lsp--marker
  (rx bol (* (any " \t{\""))
      (or (seq (or "heat_template_version" "HeatTemplateFormatVersion"
                   "AWSTemplateFormatVersion" "resource_registry"
                   "parameter_defaults")
               (* (any "\" ")) ":")
          (seq "Type" (+ (any "\"' :")) "AWS::")))
  "Matches a line that only a template or an environment has.")

(defun stack-lsp--known-name-p ()
  "Return non-nil if the buffer's file is Pulumi's, or Terraform's in JSON."
  (let ((name (file-name-nondirectory buffer-file-name)))
    (or (string-match-p (rx "." (or "tf" "tofu" "tfvars") ".json" eos) name)
        (string-match-p (rx bos "Pulumi." (? (+ any) ".") (or "yaml" "yml") eos) name)
        (and (member name '("Main.yaml" "Main.json"))
             (or (locate-dominating-file buffer-file-name "Pulumi.yaml")
                 (locate-dominating-file buffer-file-name "Pulumi.yml"))))))

(defun stack-lsp--yaml-p ()
  "Return non-nil if the buffer holds a template or an environment."
  (and buffer-file-name
       (member (file-name-extension buffer-file-name)
               '("yaml" "yml" "json" "template" "hot" "env"))
       (let ((case-fold-search nil))
         (or (stack-lsp--known-name-p)
             (save-excursion (re-search-forward stack-lsp--marker nil t))))))

(defun stack-lsp--json-p ()
  "Return non-nil if the buffer holds a template or an environment in JSON."
  (and (looking-at-p "[ \t\r\n]*{") (stack-lsp--yaml-p)))

(add-to-list 'magic-mode-alist '(stack-lsp--yaml-p . stack-lsp-yaml-mode))
(add-to-list 'magic-mode-alist '(stack-lsp--json-p . stack-lsp-json-mode))
(add-to-list 'auto-mode-alist
             (cons (rx "/samconfig" (* (not (any "/"))) ".toml" eos) 'stack-lsp-toml-mode))
;; This goes last, so that any other mode for these files wins.
(add-to-list 'auto-mode-alist
             (cons (rx "." (or "tf" "tofu" "tfvars" "terraform.lock.hcl") eos) 'stack-lsp-hcl-mode)
             t)
(add-to-list 'eglot-server-programs
             '((stack-lsp-yaml-mode stack-lsp-json-mode stack-lsp-toml-mode stack-lsp-hcl-mode)
               "stack-lsp"))
(add-hook 'stack-lsp-yaml-mode-hook #'eglot-ensure)
(add-hook 'stack-lsp-json-mode-hook #'eglot-ensure)
(add-hook 'stack-lsp-toml-mode-hook #'eglot-ensure)
(add-hook 'stack-lsp-hcl-mode-hook #'eglot-ensure)

;;;; Beside terraform-ls

(defvar-local stack-lsp--process nil
  "The latest run of stack-lint for this buffer.")

(defun stack-lsp--position (line column)
  "Return the position of LINE and COLUMN, which count from 1."
  (save-excursion
    (goto-char (point-min))
    (forward-line (1- line))
    (min (+ (point) (1- column)) (line-end-position))))

(defun stack-lsp--diagnostics (output)
  "Return the current buffer's findings in the JSON of the buffer OUTPUT."
  (let ((report (with-current-buffer output
                  (goto-char (point-min))
                  (json-parse-buffer :object-type 'alist)))
        (found nil))
    (save-restriction
      (widen)
      (seq-doseq (finding (alist-get 'diagnostics report))
        (let-alist finding
          (when (equal .file (file-name-nondirectory buffer-file-name))
            (push (flymake-make-diagnostic
                   (current-buffer)
                   (stack-lsp--position .line .column)
                   (stack-lsp--position .end_line .end_column)
                   (pcase .severity ("error" :error) ("warning" :warning) (_ :note))
                   (format "%s [%s]" .message .rule))
                  found)))))
    found))

(defun stack-lsp-flymake (report &rest _)
  "Run stack-lint on the buffer's text, and give its findings to REPORT."
  (let* ((source (current-buffer))
         (outdated stack-lsp--process)
         (default-directory (file-name-directory buffer-file-name))
         (log (get-buffer-create " *stack-lint*"))
         (finish
          (lambda (process _event)
            (unless (process-live-p process)
              (unwind-protect
                  (when (buffer-live-p source)
                    (with-current-buffer source
                      (when (eq process stack-lsp--process)
                        (funcall report (stack-lsp--outcome process log)))))
                (kill-buffer (process-buffer process)))))))
    (setq stack-lsp--process nil)
    (when (process-live-p outdated)
      (delete-process outdated))
    (with-current-buffer log (erase-buffer))
    (setq stack-lsp--process
          (make-process
           :name "stack-lint" :buffer (generate-new-buffer " *stack-lint output*")
           :stderr (make-pipe-process :name "stack-lint log" :buffer log :noquery t :sentinel #'ignore)
           :noquery t :connection-type 'pipe :coding 'utf-8-unix :sentinel finish
           :command (list "stack-lint" "check" "--format=json" "--fail-on=never"
                          (concat "--stdin-filename=" (file-name-nondirectory buffer-file-name)) "-")))
    (save-restriction
      (widen)
      (process-send-region stack-lsp--process (point-min) (point-max)))
    (process-send-eof stack-lsp--process)))

(defun stack-lsp--outcome (process log)
  "Return the findings of PROCESS, or if it failed, one with the text of LOG."
  (if (zerop (process-exit-status process))
      (stack-lsp--diagnostics (process-buffer process))
    (list (flymake-make-diagnostic
           (current-buffer) (point-min) (1+ (point-min)) :error
           (concat "Not checked. " (with-current-buffer log (string-trim (buffer-string))))))))

(defun stack-lsp--add-flymake ()
  "Add the findings of stack-lint to those of a Terraform buffer's own server."
  (when (and buffer-file-name (derived-mode-p 'terraform-mode 'terraform-ts-mode))
    (add-hook 'flymake-diagnostic-functions #'stack-lsp-flymake nil t)
    (flymake-mode 1)))

(add-hook 'after-change-major-mode-hook #'stack-lsp--add-flymake)
;; Eglot replaces a buffer's checkers with its own when it starts.
(add-hook 'eglot-managed-mode-hook #'stack-lsp--add-flymake)

(provide 'stack-lsp)
;;; stack-lsp.el ends here
